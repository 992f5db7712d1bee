% Finding files

:- module(file_search, [absolute_file_name/2, absolute_file_name/3]).

%! absolute_file_name(+Spec, -Path)
%! absolute_file_name(+Spec, -Path, +Options)
%  Path is the full name of Spec: a name, `Folder/Name`, or `Alias(Name)` for an alias of
%  file_search_path/2. The Options are `extensions(List)`, `file_type(Type)` for `prolog` or
%  `directory`, `access(Mode)` as in access_file/2, `relative_to(Path)`, `expand(true)` for
%  wildcards, `solutions(all)` and `file_errors(fail)`.
absolute_file_name(Spec, Path) :-
    absolute_file_name(Spec, Path, [relative_to('.')]).

absolute_file_name(Spec, Options, Path) :-
    is_list(Options),
    \+ is_list(Path),
    !,
    absolute_file_name(Spec, Path, Options).
absolute_file_name(Spec, Path, Options) :-
    must_be(acyclic, Spec),
    must_be(ground, Spec),
    must_be(list, Options),
    findall(Found, suitable(Spec, Options, Found), All),
    (   All == []
    ->  \+ memberchk(file_errors(fail), Options),
        existence_error(source_sink, Spec)
    ;   memberchk(solutions(all), Options)
    ->  list_to_set(All, Paths),
        member(Path, Paths)
    ;   All = [Path|_]
    ).

suitable(Spec, Options, Path) :-
    option(file_type(Type), Options, txt),
    base_directory(Options, Base),
    spelling(Spec, Written),
    (   memberchk(expand(true), Options)
    ->  expand_file_name(Written, Names),
        member(Name, Names)
    ;   Name = Written
    ),
    directory_file_path(Base, Name, Stem),
    extension(Type, Options, Extension),
    file_name_extension(Stem, Extension, Full),
    '$absolute_name'(Full, Path),
    findall(Mode, ( member(access(Mode), Options), Mode \== none ), Modes),
    forall(member(Mode, Modes), access_file(Path, Mode)),
    (   Type == directory
    ->  ( exists_directory(Path) -> true ; Modes == [], \+ exists_file(Path) )
    ;   ( Modes == [] -> true ; \+ exists_directory(Path) )
    ).

base_directory(Options, Base) :-
    (   memberchk(relative_to(Path), Options)
    ->  ( exists_file(Path) -> file_directory_name(Path, Base) ; Base = Path )
    ;   prolog_load_context(directory, Directory)
    ->  Base = Directory
    ;   Base = '.'
    ).

spelling(Spec, Name) :-
    (   Spec = Front/Back
    ->  spelling(Front, Folder),
        spelling(Back, Inner),
        directory_file_path(Folder, Inner, Name)
    ;   Spec =.. [Alias, Inner]
    ->  '$search_path'(Alias, Folders),
        member(Folder, Folders),
        spelling(Folder/Inner, Name)
    ;   atom_string(Name, Spec)
    ).

extension(Type, Options, Extension) :-
    (   memberchk(extensions(Extensions), Options)
    ->  member(Extension, Extensions)
    ;   memberchk(Type, [prolog, source])
    ->  member(Extension, [pl, prolog, ''])
    ;   Extension = ''
    ).
