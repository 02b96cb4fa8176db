%% The scenario api: the table in ROUTES. Cowboy routes by path, and a path's handler looks at the method.
-module(api).
-export([routes/1, init/2]).

-type methods() :: #{binary() => {Number :: binary(), Params :: [atom()]}}.

-spec routes(file:filename()) -> [{binary(), [{atom(), fun()}], module(), methods()}].
routes(File) ->
    {ok, Text} = file:read_file(File),
    Table = lists:enumerate(0, jiffy:decode(Text, [return_maps])),
    ByPath = maps:groups_from_list(fun path/1, fun method/1, Table),
    [route(Path, maps:from_list(map_get(Path, ByPath))) || Path <- lists:uniq(lists:map(fun path/1, Table))].

-spec route(binary(), methods()) -> {binary(), [{atom(), fun()}], module(), methods()}.
route(Path, Methods) ->
    Segments = [segment(Text) || Text <- binary:split(Path, <<"/">>, [global])],
    Constraints = [{binary_to_atom(Name), matching(Regexp)} || [<<":", Name/binary>>, Regexp] <- Segments],
    {iolist_to_binary(lists:join($/, [hd(Segment) || Segment <- Segments])), Constraints, ?MODULE, Methods}.

-spec segment(binary()) -> [binary()].
segment(<<":", _/binary>> = Param) -> binary:split(Param, <<"~">>);
segment(Literal) -> [Literal].

-spec matching(binary()) -> fun((forward, binary()) -> {ok, binary()} | {error, no_match}).
matching(Regexp) ->
    {ok, Compiled} = re:compile(["^(?:", Regexp, ")\\z"], [unicode]),
    fun(forward, Value) ->
        case re:run(Value, Compiled, [{capture, none}]) of
            match -> {ok, Value};
            nomatch -> {error, no_match}
        end
    end.

-spec path({integer(), map()}) -> binary().
path({_, #{<<"path">> := Path}}) -> Path.

-spec method({integer(), map()}) -> {binary(), {binary(), [atom()]}}.
method({Index, #{<<"method">> := Method, <<"params">> := Params}}) ->
    {Method, {integer_to_binary(Index), lists:map(fun binary_to_atom/1, Params)}}.

-spec init(Request, methods()) -> {ok, Request, methods()} when Request :: map().
init(Request, Methods) ->
    Method = cowboy_req:method(Request),
    Answered = case Methods of
        #{Method := Entry} -> answer(Entry, Request);
        #{<<"ANY">> := Entry} -> answer(Entry, Request);
        #{} -> cowboy_req:reply(405, #{<<"allow">> => lists:join(", ", maps:keys(Methods))}, Request)
    end,
    {ok, Answered, Methods}.

-spec answer({binary(), [atom()]}, Request) -> Request when Request :: map().
answer({Number, Params}, Request) ->
    Body = [Number | [[$\s, value(Name, Request)] || Name <- Params]],
    cowboy_req:reply(200, #{<<"content-type">> => <<"text/plain">>}, Body, Request).

-spec value(atom(), map()) -> iodata().
value('...', Request) -> lists:join($/, cowboy_req:path_info(Request));
value(Name, Request) -> cowboy_req:binding(Name, Request).
