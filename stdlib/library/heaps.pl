% Priority queues
% Pairing heaps, from which the least priority in the standard order comes out first.
:- module(heaps,
          [ empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2, add_to_heap/4,
            get_from_heap/4, min_of_heap/3, min_of_heap/5, delete_from_heap/4, merge_heaps/3,
            list_to_heap/2, heap_to_list/2
          ]).

% A heap is heap(Tree, Size), and a tree is nil or t(Key, Priority, Subtrees).

%! empty_heap(?Heap)
%  Heap is empty.
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Key)
%  Heap holds just Key.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%! is_heap(@Term)
%  Term has the form of a heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, Size),
    integer(Size),
    ( Size =:= 0 -> Tree == nil ; subsumes_term(t(_, _, _), Tree) ).

%! heap_size(+Heap, -Size)
%  Heap holds Size entries.
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap0, +Priority, +Key, -Heap)
%  Heap is Heap0 with Key at Priority.
add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    meld(Tree0, t(Key, Priority, []), Tree),
    Size is Size0 + 1.

%! merge_heaps(+Heap1, +Heap2, -Heap)
%  Heap holds the entries of both.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    meld(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

meld(A, B, Tree) :-
    (   A = t(KeyA, PriorityA, BelowA)
    ->  (   B = t(KeyB, PriorityB, BelowB)
        ->  (   PriorityA @< PriorityB
            ->  Tree = t(KeyA, PriorityA, [B|BelowA])
            ;   Tree = t(KeyB, PriorityB, [A|BelowB])
            )
        ;   Tree = A
        )
    ;   Tree = B
    ).

%! get_from_heap(+Heap0, ?Priority, ?Key, -Heap)
%  Key has the least priority in Heap0, and Heap holds the other entries.
get_from_heap(heap(t(Key, Priority, Below), Size0), Priority, Key, heap(Tree, Size)) :-
    meld_pairs(Below, Tree),
    Size is Size0 - 1.

meld_pairs([], nil).
meld_pairs([A|Trees], Tree) :-
    (   Trees = [B|Rest]
    ->  meld(A, B, Pair),
        meld_pairs(Rest, Others),
        meld(Pair, Others, Tree)
    ;   Tree = A
    ).

%! min_of_heap(+Heap, ?Priority, ?Key)
%  Key has the least priority in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%! min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2)
%  The keys have the two least priorities in Heap.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%! delete_from_heap(+Heap0, ?Priority, +Key, -Heap)
%  Heap is Heap0 without the first entry for Key. It takes up to linear time.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, Least, First, Rest),
    (   Least-First = Priority-Key
    ->  Heap = Rest
    ;   delete_from_heap(Rest, Priority, Key, Smaller),
        add_to_heap(Smaller, Least, First, Heap)
    ).

%! list_to_heap(+Pairs, -Heap)
%  Heap holds each Priority-Key of Pairs.
list_to_heap(Pairs, Heap) :-
    empty_heap(Empty),
    foldl(add_pair, Pairs, Empty, Heap).

add_pair(Priority-Key, Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap).

%! heap_to_list(+Heap, -Pairs)
%  Pairs holds Priority-Key for each entry, in ascending order of priority.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Later],
        heap_to_list(Rest, Later)
    ;   Pairs = []
    ).
