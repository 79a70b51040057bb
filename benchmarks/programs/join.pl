% A join over facts, entered by different arguments.
:- dynamic employee/3, department/2, project/2.
fill :-
    forall(between(1, 50000, E), ( D is E mod 500, S is E * 37 mod 9000, assertz(employee(E, D, S)) )),
    forall(between(0, 499, D), ( C is D mod 20, assertz(department(D, C)) )),
    forall(between(1, 50000, P), ( E is P * 7 mod 50000 + 1, assertz(project(P, E)) )).
busy(City, P) :- department(D, City), employee(E, D, S), S > 3000, project(P, E).
run(N) :- fill, findall(P, ( between(1, 30, _), between(0, 19, City), busy(City, P) ), All), length(All, N).
