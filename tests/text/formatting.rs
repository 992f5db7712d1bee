//! `format/2,3` and `writef/2`.

use crate::support::{engine, expect};

#[test]
fn terms_and_text() {
    expect(
        engine(),
        &[
            ("format('~w ~q ~a ~k~i~~', ['A', 'A', 'A', 1+2, x])", "A 'A' A +(1,2)~"),
            ("format(\"~s~s~c~3c~*c\", [\"ab\", `cd`, 65, 66, 2, 67])", "abcdABBBCC"),
            ("format('~w', hello), format('~Na~N~N~2n')", "hello\na\n\n\n"),
            ("format('<~@>~W', [write(x), 'A', [quoted(true)]])", "<x>'A'"),
            (
                "format(codes(Cs, []), '~a', [é]), format(string(S), '~w', [Cs]), print(S)",
                "\"[233]\"",
            ),
            ("writef('%w%4r|%3c|\\\\n%r', [a, b, c, -, 2])", "a   b| c |\n--"),
        ],
    );
}

#[test]
fn numbers() {
    expect(
        engine(),
        &[
            (
                "format('~d ~2d ~D ~2D ~I', [7, -5, 1234567, -123456, 1000000])",
                "7 -0.05 1,234,567 -1,234.56 1_000_000",
            ),
            (
                "format('~2f ~0f ~3f ~1f', [1.005, 2.7, 2r3, 10000000000000000000000])",
                "1.00 3 0.667 10000000000000000000000.0",
            ),
            (
                "format('~e ~2e ~g ~4g ~2f', [100, -0.00123, 0.1, 1e10, inf])",
                "1.000000e+02 -1.23e-03 0.1 1e+10 inf",
            ),
            ("format('~16r ~16R ~2r', [-255, 255, 5])", "-ff FF 101"),
            ("format(atom(A), '~70000f', [0.5]), atom_length(A, N), write(N)", "70002"),
        ],
    );
}

#[test]
fn columns() {
    expect(
        engine(),
        &[
            ("format('~w~t~6|~w', [é, b])", "é     b"),
            ("format('~t~w~4|~t~w~t~5+~`-t~12|', [a, b])", "   a  b  ---"),
            ("format('~w~+~w~n~w~4+~w', [a, b, c, d])", "a       b\nc   d"),
            ("write(abc), format('~t~w~6|', [x])", "abc  x"),
            ("format('abcdef~3|x~t~4+y')", "abcdefx   y"),
        ],
    );
}

#[test]
fn faults_are_errors() {
    expect(
        engine(),
        &[
            ("format('a~w', [])", "a!format('not enough arguments')"),
            ("format('', [a])", "!format('too many arguments')"),
            ("format('~z', [a])", "!format('there is no directive ~z')"),
            ("format('~`', [])", "!format('the format ends in a directive')"),
            ("format('~d', [1.5])", "!type_error(integer,1.5)"),
            ("format('~99r', [1])", "!format('a radix must be from 2 to 36')"),
            ("format('~99999999999999999999999|')", "!resource_error(memory)"),
        ],
    );
}
