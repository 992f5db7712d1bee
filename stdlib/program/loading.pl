% More ways to load
:- module(prolog_loading,
          [ load_files/1, load_files/2, reconsult/1, compile/1, autoload/1, autoload/2, require/1,
            compile_aux_clauses/1, expects_dialect/1, source_location/2, '$search_path'/2
          ]).

:- meta_predicate
    load_files(:),
    load_files(:, +),
    reconsult(:),
    compile(:),
    autoload(:),
    autoload(:, +).

%! load_files(:Files)
%! load_files(:Files, +Options)
%  As `consult/1`. With `if(not_loaded)` or `if(changed)`, as `ensure_loaded/1`. Other options are
%  `imports(List)`, and `stream(Stream)` to load what Stream holds under the name Files.
load_files(Files) :-
    consult(Files).

load_files(Qualified, Options) :-
    must_be(list, Options),
    strip_module(Qualified, Context, Files),
    (   memberchk(module(Module), Options)
    ->  true
    ;   Module = Context
    ),
    (   memberchk(stream(Stream), Options)
    ->  read_string(Stream, _, Text),
        '$load_text'(Module:Files, Text)
    ;   memberchk(imports(Imports), Options),
        Imports \== all
    ->  use_module(Module:Files, Imports)
    ;   memberchk(if(exists), Options),
        \+ exists_source(Files)
    ->  true
    ;   memberchk(if(When), Options),
        ( When == not_loaded ; When == changed )
    ->  ensure_loaded(Module:Files)
    ;   consult(Module:Files)
    ).

%! reconsult(:Files)
%! compile(:Files)
%  Older names for `consult/1`.
reconsult(Files) :-
    consult(Files).

compile(Files) :-
    consult(Files).

%! autoload(:File)
%! autoload(:File, +Imports)
%  As `use_module/1,2`.
autoload(File) :-
    use_module(File).

autoload(File, Imports) :-
    use_module(File, Imports).

%! require(+Predicates)
%  Does nothing, since libraries load on first use.
require(_).

%! expects_dialect(+Dialect)
%  Does nothing: there is one dialect.
expects_dialect(_).

%! compile_aux_clauses(+Clauses)
%  Adds Clauses to the file that is being loaded. It is for use in `goal_expansion/2`.
compile_aux_clauses(Clauses) :-
    (   is_list(Clauses)
    ->  forall(member(Clause, Clauses), '$add_clause'(Clause))
    ;   '$add_clause'(Clauses)
    ).

%! source_location(-File, -Line)
%  The term that is being loaded starts on Line of File.
source_location(File, Line) :-
    prolog_load_context(file, File),
    prolog_load_context(line, Line).

'$search_path'(Alias, Folders) :-
    findall(Folder, folder(Alias, [], Folder), Folders).

folder(library, _, Folder) :-
    current_predicate(user:library_directory/1),
    user:library_directory(Folder).
folder(Alias, Seen, Folder) :-
    \+ memberchk(Alias, Seen),
    current_predicate(user:file_search_path/2),
    user:file_search_path(Alias, Spec),
    (   compound(Spec),
        Spec =.. [Outer, Inner]
    ->  folder(Outer, [Alias|Seen], Base),
        Folder = Base/Inner
    ;   Folder = Spec
    ).
