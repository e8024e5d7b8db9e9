#pragma once

#include <google/protobuf/repeated_field.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "proto/twin/session.hpp"

// Part of program.cpp: the calls of both kinds of list.
namespace onnxmap::test::TWIN {

template <class List>
void read_list(const List& list, Session& session) {
  session.note(list.size());
  session.note(list.empty());
  for (const auto& element : list) session.note(element);
  if (list.empty()) return;
  const int last = list.size() - 1;
  const auto* const element = &list.Get(last);
  session.note(element == &list[last] && element == &list.at(last) && element == &*list.rbegin() &&
               element == &list.cbegin()[last] && element == &*(list.cend() - 1) &&
               list.begin() < list.end() && list.end() - list.begin() == list.size());
}

inline constexpr unsigned common_list_edits = 15;
inline constexpr unsigned list_edits = common_list_edits + 10;

template <class List>
void edit_any_list(List& list, unsigned which, Session& session) {
  using T = typename List::value_type;
  const int first = session.up_to(list.size() - 1);
  const int count = session.up_to(list.size() - first);
  List other;
  *other.Add() = session.make<T>();
  switch (which) {
    case 0: return list.Clear();
    case 1: return list.RemoveLast();
    case 2: return list.Add(session.make<T>());
    case 3: return list.Add(other.begin(), other.end());
    case 4: return list.MergeFrom(List(list.begin() + first, list.end()));
    case 5: return list.CopyFrom(other);
    case 6: return list.Swap(&other);
    case 7: return list.SwapElements(first, list.size() - 1);
    case 8: return std::reverse(list.begin() + first, list.end());
    case 9: return list.Assign(other.begin(), other.end());
    case 10: *list.Mutable(first) = other[0]; return;
    case 11: list = List(list); return list.Reserve(40);
    case 12: *pb::RepeatedFieldBackInserter(&list) = other.Get(0); return;
    case 13:
      other.UnsafeArenaSwap(&list);
      list.InternalSwap(&other);
      session.note(List(list.GetArena()).SpaceUsedExcludingSelf());
      return session.note(list.SpaceUsedExcludingSelfLong() >= sizeof(T));
    default:
      const auto after = list.erase(list.begin() + first, list.begin() + first + count);
      session.note(after - list.begin());
      if (!list.empty()) list.erase(list.cbegin());
  }
}

template <class T>
void edit_own_kind(pb::RepeatedField<T>& list, unsigned which, Session& session) {
  const int first = session.up_to(list.size() - 1);
  const int count = session.up_to(list.size() - first);
  const T value = session.make<T>();
  std::vector<T> removed(static_cast<std::size_t>(count));
  switch (which) {
    case 0: return list.Set(first, value);
    case 1: return list.Truncate(count);
    case 2: return list.Resize(first + session.up_to(9), value);
    case 3: list.mutable_data()[first] = list.data()[0]; return;
    case 4: list.Reserve(list.size() + 1); return list.AddAlreadyReserved(value);
    case 5:
      list.Reserve(list.size() + 2);
      std::fill_n(list.AddNAlreadyReserved(2), 2, value);
      return;
    case 6: return list.Add(removed.begin(), removed.end());
    case 7: *list.Add() = value; return;
    default:
      list.ExtractSubrange(first, count, removed.data());
      for (const T each : removed) session.note(each);
  }
}

template <class T>
void edit_own_kind(pb::RepeatedPtrField<T>& list, unsigned which, Session& session) {
  const int first = session.up_to(list.size() - 1);
  const int count = session.up_to(list.size() - first);
  const T* const last = &list.Get(list.size() - 1);
  T* removed = nullptr;
  switch (which) {
    case 0: return list.DeleteSubrange(first, count);
    case 1: return list.AddAllocated(new T(session.make<T>()));
    case 2: removed = list.ReleaseLast(); break;
    case 3: list.ExtractSubrange(first, 1, &removed); break;
    case 4:
      std::reverse(list.pointer_begin(), list.pointer_end());
      return session.note(last == list.data()[0]);
    case 5: {
      // Protobuf parses into as many cleared elements as it likes, so they go first.
      while (list.ClearedCount() != 0) delete list.ReleaseCleared();
      list.RemoveLast();
      T* const cleared = new T;
      list.AddCleared(cleared);
      session.note(list.ClearedCount());
      removed = list.ReleaseCleared();
      session.note(removed == cleared && list.Add() == last);
    } break;
    case 6: {
      T lent = session.make<T>();
      list.UnsafeArenaAddAllocated(&lent);
      session.note(&*list.rbegin() == &lent);
      return session.note(list.UnsafeArenaReleaseLast() == &lent);
    }
    case 7: list.UnsafeArenaExtractSubrange(first, 1, &removed); break;
    case 8:
      *pb::AllocatedRepeatedPtrFieldBackInserter(&list) = new T(session.make<T>());
      *pb::UnsafeArenaAllocatedRepeatedPtrFieldBackInserter(&list) = new T;
      *pb::RepeatedPtrFieldBackInserter(&list) = last;
      return;
    default:
      list.RemoveLast();
      session.note(last == list.Add());
      return session.note(*last);
  }
  const std::unique_ptr<T> owned(removed);
  session.note(*owned);
}

template <class List>
void edit_list(List& list, unsigned which, Session& session) {
  for (int missing = session.up_to(2) + 1 - list.size(); missing > 0; --missing) {
    list.Add(session.make<typename List::value_type>());
  }
  which < common_list_edits ? edit_any_list(list, which, session)
                            : edit_own_kind(list, which - common_list_edits, session);
}

}  // namespace onnxmap::test::TWIN
