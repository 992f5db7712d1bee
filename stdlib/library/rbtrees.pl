% Balanced trees
% The interface of library(rbtrees), over the AVL trees of library(assoc).
:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_insert/4,
            rb_insert_new/4, rb_update/4, rb_update/5, rb_apply/4, rb_delete/3, rb_delete/4,
            rb_min/3, rb_max/3, rb_del_min/4, rb_del_max/4, rb_next/4, rb_previous/4, rb_map/2,
            rb_map/3, rb_fold/4, rb_visit/2, rb_keys/2, rb_size/2, list_to_rbtree/2,
            ord_list_to_rbtree/2
          ]).

:- meta_predicate rb_apply(+, +, 2, -), rb_map(+, 1), rb_map(+, 2, -), rb_fold(3, +, +, -).

%! rb_new(?Tree)
%! rb_empty(?Tree)
%  Tree is empty.
rb_new(Tree) :- empty_assoc(Tree).
rb_empty(Tree) :- empty_assoc(Tree).

%! is_rbtree(@Term)
%  Term is a well-formed tree.
is_rbtree(Term) :- is_assoc(Term).

%! rb_lookup(+Key, -Value, +Tree)
%  Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).

%! rb_in(?Key, ?Value, +Tree)
%  Enumerates the entries of Tree in ascending order of key.
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

%! rb_insert(+Tree0, +Key, +Value, -Tree)
%  Tree is Tree0 with Key mapped to Value.
rb_insert(Tree0, Key, Value, Tree) :- put_assoc(Key, Tree0, Value, Tree).

%! rb_insert_new(+Tree0, +Key, +Value, -Tree)
%  As rb_insert/4, but fails if Tree0 has Key.
rb_insert_new(Tree0, Key, Value, Tree) :-
    \+ get_assoc(Key, Tree0, _),
    put_assoc(Key, Tree0, Value, Tree).

%! rb_update(+Tree0, +Key, ?New, -Tree)
%! rb_update(+Tree0, +Key, ?Old, ?New, -Tree)
%  Tree0 maps Key to Old, and Tree is the same but maps it to New.
rb_update(Tree0, Key, New, Tree) :- get_assoc(Key, Tree0, _, Tree, New).
rb_update(Tree0, Key, Old, New, Tree) :- get_assoc(Key, Tree0, Old, Tree, New).

%! rb_apply(+Tree0, +Key, :Goal, -Tree)
%  As rb_update/5, where call(Goal, Old, New).
rb_apply(Tree0, Key, Goal, Tree) :-
    get_assoc(Key, Tree0, Old, Tree, New),
    call(Goal, Old, New).

%! rb_delete(+Tree0, +Key, -Tree)
%! rb_delete(+Tree0, +Key, ?Value, -Tree)
%  Tree is Tree0 without its entry Key-Value.
rb_delete(Tree0, Key, Tree) :- del_assoc(Key, Tree0, _, Tree).
rb_delete(Tree0, Key, Value, Tree) :- del_assoc(Key, Tree0, Value, Tree).

%! rb_min(+Tree, -Key, -Value)
%! rb_max(+Tree, -Key, -Value)
%  Key-Value is the entry with the smallest, or the largest, key.
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

%! rb_del_min(+Tree0, -Key, -Value, -Tree)
%! rb_del_max(+Tree0, -Key, -Value, -Tree)
%  Tree is Tree0 without Key-Value, its entry with the smallest, or the largest, key.
rb_del_min(Tree0, Key, Value, Tree) :- del_min_assoc(Tree0, Key, Value, Tree).
rb_del_max(Tree0, Key, Value, Tree) :- del_max_assoc(Tree0, Key, Value, Tree).

%! rb_next(+Tree, +Key, -Next, -Value)
%! rb_previous(+Tree, +Key, -Previous, -Value)
%  The entry just after, or just before, that of Key.
rb_next(Tree, Key, Next, Value) :- neighbour(Tree, Key, <, Next-Value).
rb_previous(Tree, Key, Previous, Value) :- neighbour(Tree, Key, >, Previous-Value).

neighbour(Tree, Key, Side, Entry) :-
    get_assoc(Key, Tree, _),
    nearest(Tree, Key, Side, none, Entry).

nearest(t, _, _, Entry, Entry).
nearest(t(K, V, _, Left, Right), Key, Side, Best, Entry) :-
    ( Side == (<) -> Closer = Left, Further = Right ; Closer = Right, Further = Left ),
    (   compare(Side, Key, K)
    ->  nearest(Closer, Key, Side, K-V, Entry)
    ;   nearest(Further, Key, Side, Best, Entry)
    ).

%! rb_map(+Tree, :Test)
%  Test holds for each value.
rb_map(Tree, Test) :- map_assoc(Test, Tree).

%! rb_map(+Tree0, :Goal, -Tree)
%  Tree has the keys of Tree0, and values given by call(Goal, Old, New).
rb_map(Tree0, Goal, Tree) :- map_assoc(Goal, Tree0, Tree).

%! rb_fold(:Goal, +Tree, +Start, -End)
%  As foldl/4, over the pairs Key-Value in ascending order of key.
rb_fold(Goal, Tree, Start, End) :-
    assoc_to_list(Tree, Pairs),
    foldl(Goal, Pairs, Start, End).

%! rb_visit(+Tree, -Pairs)
%  Pairs holds the entries in ascending order of key.
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).

%! rb_keys(+Tree, -Keys)
%  Keys holds the keys in ascending order.
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).

%! rb_size(+Tree, -Size)
%  Tree has Size entries.
rb_size(Tree, Size) :-
    assoc_to_list(Tree, Pairs),
    length(Pairs, Size).

%! list_to_rbtree(+Pairs, -Tree)
%! ord_list_to_rbtree(+Pairs, -Tree)
%  Tree holds Pairs, which the second form needs in ascending order of key.
list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    sort(1, @<, Sorted, Unique),
    ord_list_to_assoc(Unique, Tree).
ord_list_to_rbtree(Pairs, Tree) :- ord_list_to_assoc(Pairs, Tree).
