from onnx import helper

NESTED = """\
If(c) -> y  {else_branch=graph, then_branch=graph}  # choose
  else_branch:
    Neg(x) -> e
  then_branch:
    Loop("", c) -> l  {body=graph}
      body:
        Constant() -> k  {value=INT64[2] {7, 8}}
    Neg(l) -> t
local::Twice(y) -> z  {alpha=0.5, axes=[0, 1]}
training_info[0].algorithm:
  Constant() -> rate  {value=FLOAT[] {0.1}}
function local::Twice:
  Elu(a) -> b  {alpha=@alpha}
"""


def test_subgraphs_are_indented_under_their_node(command, save, nested_model):
    assert command("nodes", save(nested_model)) == NESTED


def test_each_path_leads_to_its_node(command, save, nested_model):
    rows = command.json("nodes", save(nested_model))
    assert [row["depth"] for row in rows] == [0, 1, 1, 2, 1, 0, 0, 0]
    for row in rows:
        node = eval("model." + row["path"], {"model": nested_model})
        assert (row["name"], row["op_type"], row["domain"]) == (
            node.name,
            node.op_type,
            node.domain,
        )
        assert (row["inputs"], row["outputs"]) == (node.input, node.output)


def test_attribute_values(command, save, make_model):
    body = helper.make_graph([helper.make_node("Abs", [], [])], "body", [], [])
    values = {"a": float("nan"), "b": -0.0, "c": "", "d": ["x"], "e": range(100), "f": [body] * 2}
    path = save(make_model([helper.make_node("Op", [], [], **values)]))
    assert command("nodes", path).splitlines() == [
        'Op()  {a=nan, b=-0.0, c="", d=["x"], e=[0, 1, 2, 3, 4, 5, 6, 7, ... 100 in all], '
        "f=2 graphs}",
        "  f[0]:",
        "    Abs()",
        "  f[1]:",
        "    Abs()",
    ]
    assert command.json("nodes", path)[0]["attributes"] == [
        {"name": "a", "type": "FLOAT", "value": "NaN"},
        {"name": "b", "type": "FLOAT", "value": -0.0},
        {"name": "c", "type": "STRING", "value": ""},
        {"name": "d", "type": "STRINGS", "size": 1, "value": ["x"]},
        {"name": "e", "type": "INTS", "size": 100},
        {"name": "f", "type": "GRAPHS", "size": 2, "description": "2 graphs"},
    ]


def test_no_nodes(command, save, make_model):
    path = save(make_model())
    assert (command("nodes", path), command.json("nodes", path)) == ("", [])
