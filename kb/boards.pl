% Two board games, as rules for `play`. In both, x is max and moves first.

rival(x, o).
rival(o, x).
sign(x, 1).
sign(o, -1).

% Noughts and crosses. A state is board(Mover, Cells), where the cells go by rows and e is an empty one.
%     play board(x, [e, e, e, e, e, e, e, e, e]) with move = mark, utility = outcome.
mark(board(Mover, Cells), cell(N), board(Next, Marked)) :-
    rival(Mover, Next), \+ three(Cells, Next), put_mark(Cells, Mover, 1, N, Marked).

put_mark([e | Cells], Mark, N, N, [Mark | Cells]).
put_mark([Cell | Cells], Mark, At, N, [Cell | Marked]) :- Later is At + 1, put_mark(Cells, Mark, Later, N, Marked).

three([M, M, M, _, _, _, _, _, _], M).
three([_, _, _, M, M, M, _, _, _], M).
three([_, _, _, _, _, _, M, M, M], M).
three([M, _, _, M, _, _, M, _, _], M).
three([_, M, _, _, M, _, _, M, _], M).
three([_, _, M, _, _, M, _, _, M], M).
three([M, _, _, _, M, _, _, _, M], M).
three([_, _, M, _, M, _, M, _, _], M).

outcome(board(Mover, Cells), Value) :- rival(Mover, Last), ( three(Cells, Last) -> sign(Last, Value) ; Value = 0 ).

% Connect four. A state is grid(Mover, Own, Others, Lead). The two sets of discs are bits, seven to a column, of which
% the top one stays empty. Lead is how much nearer to the middle x's discs are than o's.
%     play grid(x, 0, 0, 0) with move = drop, utility = winnings, depth = 8, evaluation = lead.
drop(grid(Mover, Own, Others, Lead), column(Column), grid(Next, Others, More, NewLead)) :-
    \+ four(Others), rival(Mover, Next), sign(Mover, Sign),
    column(Column, Weight),
    Shift is 7 * (Column - 1),
    Stack is ((Own \/ Others) >> Shift) /\ 63, Stack < 63,
    More is Own \/ ((Stack + 1) << Shift),
    Row is msb(Stack + 1),
    NewLead is Lead + Sign * (Weight + min(Row, 5 - Row)).

% The middle first, since alpha-beta cuts most when good moves come early.
column(4, 4).  column(3, 3).  column(5, 3).  column(2, 2).  column(6, 2).  column(1, 1).  column(7, 1).

four(Discs) :- stride(Stride), Pairs is Discs /\ (Discs >> Stride), Pairs /\ (Pairs >> (2 * Stride)) =\= 0.
stride(1).  stride(6).  stride(7).  stride(8).

winnings(grid(Mover, _, Others, _), Value) :- ( four(Others) -> sign(Mover, Sign), Value is -1000 * Sign ; Value = 0 ).
lead(grid(_, _, _, Lead), Lead).
