// Package api names all that the adapter package exported at c8f09b3, each with
// its type. It must always compile. Never edit this file.
package api

import (
	"net"
	"net/http"

	"routebench/adapter"
)

// is compiles only if the field has exactly the type T.
func is[T any](*T) {}

type request struct{}

var (
	_ func(adapter.Syntax, func([]adapter.Route) (http.Handler, error))                                       = adapter.Main
	_ func(adapter.Syntax, adapter.Native[*request], func([]adapter.Route) (adapter.Server[*request], error)) = adapter.MainNative[*request]

	_ func(adapter.Route, http.ResponseWriter, func(string) string) = adapter.Route.Serve
	_ func(adapter.Route, func(string) string) (string, []byte)     = adapter.Route.Answer

	_ map[adapter.Route]bool // routes can be compared
)

func _(route adapter.Route, syntax adapter.Syntax, native adapter.Native[*request], server adapter.Server[*request]) {
	is[string](&route.Method)
	is[string](&route.Path)

	is[string](&syntax.Param)
	is[string](&syntax.CatchAll)
	is[string](&syntax.AfterText)
	is[string](&syntax.BeforeText)
	is[string](&syntax.Key)
	is[string](&syntax.CatchAllKey)
	is[string](&syntax.Reserved)
	is[map[rune]string](&syntax.Escapes)
	is[bool](&syntax.Encoded)
	is[func(string, bool, bool) (string, bool)](&syntax.Text)

	is[func() *request](&native.New)
	is[func(string, string) func(*request)](&native.Prepare)
	is[func(*request) (int, http.Header, []byte)](&native.Response)

	is[func(*request)](&server.Handle)
	is[func(net.Listener) error](&server.Serve)
}
