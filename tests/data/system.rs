use hornbook::{Engine, Permissions};
use tempfile::TempDir;

use crate::{check, check_in, engine, with_helpers};

fn trusted_in(folder: &TempDir) -> Engine {
    let mut engine = with_helpers(Engine::builder().grant(Permissions::all()).build());
    check_in(&mut engine, &format!("working_directory(_, {:?})", folder.path()));
    engine
}

#[test]
fn file_names_are_split_and_joined() {
    check(
        r"file_base_name('/a/b/', b), file_directory_name('/a/b/', '/a'), file_directory_name(a, '.')
          file_directory_name('/a', /), file_base_name(/, /), file_base_name('é/ü', 'ü')
          file_name_extension(B, E, 'a.tar.gz'), B-E == 'a.tar'-gz, file_name_extension(_, '', 'a.b/c')
          file_name_extension(a, pl, N), N == 'a.pl', file_name_extension(N, '.pl', M), M == N
          directory_file_path(a, b, 'a/b'), directory_file_path(D, F, 'a/b/c'), D-F == 'a/b'-c",
    );
}

#[test]
fn files_are_found_and_changed_from_the_working_directory() {
    let folder = tempfile::Builder::new().prefix("odd[1]{a,b}").tempdir().unwrap();
    for name in ["a.pl", "b.pl", "c.txt", ".hidden.pl"] {
        std::fs::write(folder.path().join(name), "p.\n").unwrap();
    }
    check_in(
        &mut trusted_in(&folder),
        r"exists_file('a.pl'), \+ exists_directory('a.pl'), size_file('a.pl', 3), same_file('a.pl', './a.pl')
          access_file('a.pl', read), access_file(new, write), \+ access_file('no/new', write), \+ access_file(new, read)
          expand_file_name('*.pl', ['a.pl', 'b.pl']), expand_file_name('{a,c}.*', ['a.pl', 'c.txt']), expand_file_name(x, [x])
          absolute_file_name(a, P, [file_type(prolog), access(read)]), absolute_file_name('x/../a.pl', P), is_absolute_file_name(P)
          raises(absolute_file_name(z, _, [access(read)]), existence_error(source_sink, z))
          make_directory_path('d/e'), rename_file('b.pl', 'd/b.pl'), directory_files(d, ['.', '..', 'b.pl', e])
          assertz(file_search_path(mine, d)), absolute_file_name(mine(b), P, [extensions([txt, pl]), access(exist)]), same_file(P, 'd/b.pl')
          raises(delete_directory(d), permission_error(delete, directory, d))
          working_directory(Old, d), delete_file('b.pl'), working_directory(_, Old)
          raises(delete_file('d/b.pl'), existence_error(file, _)), raises(working_directory(_, 'a.pl'), existence_error(directory, _))
          tmp_file(t, A), tmp_file(t, B), A \== B, \+ exists_file(A), access_file(A, write)",
    );
    assert!(folder.path().join("d/e").is_dir());
    assert_ne!(std::env::current_dir().unwrap(), folder.path());
}

#[cfg(unix)]
#[test]
fn the_shell_sees_the_engines_environment_and_directory() {
    let folder = TempDir::new().unwrap();
    check_in(
        &mut trusted_in(&folder),
        r"setenv('HORNBOOK_WORD', hi), getenv('HORNBOOK_WORD', hi), shell('touch $HORNBOOK_WORD'), exists_file(hi)
          expand_file_name('$HORNBOOK_WORD/${HORNBOOK_WORD}x', ['hi/hix']), shell('exit 3', 3), \+ shell('exit 1')
          unsetenv('HORNBOOK_WORD'), \+ getenv('HORNBOOK_WORD', _), \+ getenv('', _), \+ getenv('a=b', _)",
    );
    assert!(std::env::var_os("HORNBOOK_WORD").is_none());
}

#[cfg(unix)]
#[test]
fn waiting_can_be_interrupted() {
    let folder = TempDir::new().unwrap();
    for goal in ["sleep(1.0e300)", "shell('exec sleep 1000')"] {
        let mut engine = trusted_in(&folder);
        let handle = engine.cancel_handle();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            handle.cancel();
        });
        assert!(engine.holds(goal).is_err());
    }
}

#[test]
fn the_sandbox_refuses_files_processes_and_the_environment() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("kept");
    std::fs::write(&file, "").unwrap();
    let (place, new) = (folder.path(), folder.path().join("new"));
    let goal = format!(
        "F = {file:?}, D = {place:?}, N = {new:?}, \
         forall(member(G, [exists_file(F), exists_directory(D), access_file(F, read), \
             same_file(F, F), size_file(F, _), time_file(F, _), directory_files(D, _), \
             expand_file_name(F, _), absolute_file_name(F, _), working_directory(_, D), \
             delete_file(F), rename_file(F, N), make_directory(N), make_directory_path(N), \
             delete_directory(D), tmp_file(a, _), getenv(a, _), setenv(a, b), unsetenv(a), \
             shell(true)]), raises(G, permission_error(_, _, _)))"
    );
    check_in(&mut engine(), &goal);
    assert!(file.exists() && !new.exists());
}

#[test]
fn dates_and_stamps_convert_both_ways() {
    check(
        r"stamp_date_time(0.5, date(1970, 1, 1, 1, 0, 0.5, -3600, -, -), -3600)
          stamp_date_time(-1, D, 'UTC'), D == date(1969, 12, 31, 23, 59, 59.0, 0, 'UTC', -), date_time_stamp(D, -1.0)
          date_time_stamp(date(2000, 14, 35, 0, 0, 0, 0, -, -), 983923200.0)
          stamp_date_time(951782400, D, 0), date_time_value(date, D, date(2000, 2, 29)), day_of_the_week(D, 2)
          format_time(atom(A), '%F %X.%3f %%c %a', 86401.25), A == '1970-01-02 00:00:01.250 %c Fri'
          raises(stamp_date_time(1.0e300, _, 0), representation_error(time))",
    );
}

#[test]
fn statistics_count_inferences_and_time() {
    check(
        r"statistics(inferences, A), deep(1000, 0, _), statistics(inferences, B), B - A >= 1000, B - A < 1010
          statistics(runtime, [A, _]), statistics(runtime, [B, Since]), Since =:= B - A
          statistics(cputime, T), float(T), raises(statistics(nothing, _), domain_error(_, nothing))
          answers(X, time(member(X, [1, 2])), [1, 2]), \+ time(fail), raises(time(_ is foo), type_error(_, _))",
    );
}
