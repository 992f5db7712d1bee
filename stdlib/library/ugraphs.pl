% Graphs
% A directed graph is an ordered list of Vertex-Neighbours, each an ordered set.
:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2, add_vertices/3, del_vertices/3,
            add_edges/3, del_edges/3, neighbours/3, neighbors/3, transpose_ugraph/2,
            complement/2, compose/3, ugraph_union/3, reachable/3, transitive_closure/2,
            top_sort/2, ugraph_layers/2
          ]).

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%  Graph has Edges, each From-To, their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Sources, Targets),
    ord_union([Vertices, Sources, Targets], All),
    group_pairs_by_key(Sorted, Groups),
    foldl(adjacency, All, Graph, Groups, _).

adjacency(Vertex, Vertex-Neighbours, Groups, Later) :-
    (   Groups = [Source-Targets|Rest], Source == Vertex
    ->  Neighbours = Targets, Later = Rest
    ;   Neighbours = [], Later = Groups
    ).

%! vertices(+Graph, -Vertices)
%  Vertices is the ordered set of vertices.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%! edges(+Graph, -Edges)
%  Edges is the ordered set of edges From-To.
edges(Graph, Edges) :-
    foldl(edges_from, Graph, Edges, []).

edges_from(From-Neighbours) --> foldl(edge(From), Neighbours).

edge(From, To) --> [From-To].

%! add_vertices(+Graph0, +Vertices, -Graph)
%  Graph is Graph0 with Vertices.
add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%! add_edges(+Graph0, +Edges, -Graph)
%  Graph is Graph0 with Edges and their ends.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%! ugraph_union(+Graph1, +Graph2, -Graph)
%  Graph has the vertices and edges of both.
ugraph_union(Graph1, Graph2, Graph) :-
    append(Graph1, Graph2, Both),
    keysort(Both, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    map_neighbours(ord_union, Grouped, Graph).

map_neighbours(Goal, Graph0, Graph) :-
    pairs_keys_values(Graph0, Vertices, Old),
    maplist(Goal, Old, New),
    pairs_keys_values(Graph, Vertices, New).

%! del_vertices(+Graph0, +Vertices, -Graph)
%  Graph is Graph0 without Vertices and their edges.
del_vertices(Graph0, Vertices, Graph) :-
    sort(Vertices, Unwanted),
    exclude(starts_in(Unwanted), Graph0, Kept),
    map_neighbours(without(Unwanted), Kept, Graph).

starts_in(Vertices, Vertex-_) :-
    ord_memberchk(Vertex, Vertices).

without(Unwanted, Set, Rest) :-
    ord_subtract(Set, Unwanted, Rest).

%! del_edges(+Graph0, +Edges, -Graph)
%  Graph is Graph0 without Edges.
del_edges(Graph0, Edges, Graph) :-
    vertices(Graph0, Vertices),
    edges(Graph0, Old),
    sort(Edges, Unwanted),
    ord_subtract(Old, Unwanted, Kept),
    vertices_edges_to_ugraph(Vertices, Kept, Graph).

%! neighbours(+Vertex, +Graph, -Neighbours)
%! neighbors(+Vertex, +Graph, -Neighbours)
%  The edges from Vertex lead to Neighbours.
neighbours(Vertex, [From-Targets|Graph], Neighbours) :-
    ( From == Vertex -> Neighbours = Targets ; neighbours(Vertex, Graph, Neighbours) ).
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%! transpose_ugraph(+Graph, -Reversed)
%  Reversed is Graph with each edge turned round.
transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Reversed).

%! complement(+Graph, -Complement)
%  Complement has the edges between different vertices that Graph lacks.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(non_neighbours(Vertices), Graph, Complement).

non_neighbours(Vertices, Vertex-Neighbours, Vertex-Others) :-
    ord_add_element(Neighbours, Vertex, Near),
    ord_subtract(Vertices, Near, Others).

%! compose(+Graph1, +Graph2, -Graph)
%  Graph has an edge for each edge of Graph1 followed by one of Graph2.
compose(Graph1, Graph2, Graph) :-
    ord_list_to_assoc(Graph2, Index),
    map_neighbours(successors(Index), Graph1, Composed),
    vertices(Graph2, Vertices),
    add_vertices(Composed, Vertices, Graph).

successors(Index, Vertices, Successors) :-
    convlist(targets(Index), Vertices, Sets),
    ord_union(Sets, Successors).

targets(Index, Vertex, Targets) :-
    get_assoc(Vertex, Index, Targets).

%! reachable(+Vertex, +Graph, -Vertices)
%  Vertices is the ordered set of Vertex and all that paths from it lead to.
reachable(Vertex, Graph, Vertices) :-
    ord_list_to_assoc(Graph, Index),
    get_assoc(Vertex, Index, _),
    reached(Index, [Vertex], Vertices).

reached(Index, Starts, Vertices) :-
    empty_assoc(Empty),
    foldl(visit(Index), Starts, Empty, Seen),
    assoc_to_keys(Seen, Vertices).

visit(Index, Vertex, Seen0, Seen) :-
    (   get_assoc(Vertex, Seen0, _)
    ->  Seen = Seen0
    ;   put_assoc(Vertex, Seen0, true, Seen1),
        get_assoc(Vertex, Index, Targets),
        foldl(visit(Index), Targets, Seen1, Seen)
    ).

%! transitive_closure(+Graph, -Closure)
%  Closure has an edge for each path of Graph.
transitive_closure(Graph, Closure) :-
    ord_list_to_assoc(Graph, Index),
    map_neighbours(reached(Index), Graph, Closure).

%! top_sort(+Graph, -Vertices)
%  Each edge leads to a later one of Vertices. Fails if Graph has a cycle.
top_sort(Graph, Vertices) :-
    ugraph_layers(Graph, Layers),
    append(Layers, Vertices).

%! ugraph_layers(+Graph, -Layers)
%  Each vertex is in the first layer after all that lead to it. Fails if Graph has a cycle.
ugraph_layers(Graph, Layers) :-
    ord_list_to_assoc(Graph, Index),
    transpose_ugraph(Graph, Reversed),
    map_neighbours(length, Reversed, Degrees),
    ord_list_to_assoc(Degrees, Waiting),
    convlist(source, Degrees, Sources),
    layers(Sources, Index, Waiting, Layers).

source(Vertex-0, Vertex).

layers(Layer, Index, Waiting0, Layers) :-
    (   Layer == []
    ->  map_assoc(==(0), Waiting0),
        Layers = []
    ;   Layers = [Layer|Later],
        maplist(targets(Index), Layer, Sets),
        append(Sets, Targets),
        foldl(arrive, Targets, Waiting0-[], Waiting-Ready),
        sort(Ready, Next),
        layers(Next, Index, Waiting, Later)
    ).

arrive(Vertex, Waiting0-Ready0, Waiting-Ready) :-
    get_assoc(Vertex, Waiting0, Count, Waiting, Left),
    Left is Count - 1,
    ( Left =:= 0 -> Ready = [Vertex|Ready0] ; Ready = Ready0 ).
