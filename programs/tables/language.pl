% One example is enough when a determination is known. After Russell and Norvig.
%
%     hornbook query "generalise_example(language(fernando, portuguese), Rule)" language.pl

determines(nationality(Person, _), language(Person, _)).

nationality(fernando, brazil).
nationality(ana, brazil).
nationality(aiko, japan).
