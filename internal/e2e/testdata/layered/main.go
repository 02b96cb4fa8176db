// Subject layered is ServeMux with the fault in its service that FAULT names.
package main

import (
	"errors"
	"net/http"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{Param: "{name}"}, func([]adapter.Route) (http.Handler, error) {
		return nil, errors.New("it has only the service")
	})
}
