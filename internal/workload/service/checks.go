package service

import (
	"net/http"
	"strings"

	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

const (
	skipsToken = "does not check the token"
	checkID    = "0123456789abcdef"
)

// Checks are the requests that show a step of the service to be missing. None is timed.
func Checks() []Exchange {
	checks := append(badTokens(), badBodies(purchase.placed)...)
	scenario.ServiceApp().Each(func(endpoint scenario.Endpoint, _ []scenario.Middleware) {
		// The routes on the application, but for one, are the group's neighbours, and are only probed.
		if path := strings.TrimPrefix(endpoint.Line, "GET "); endpoint.Text == "" || path == scenario.SamePrefixPath || path == scenario.SimilarPrefixPath {
			return
		}
		good := visit(endpoint)
		if good.Target == scenario.HealthPath {
			checks = append(checks, good, withoutToken(good, good.Want, "checks the token outside its group"))
		} else {
			checks = append(checks, good, withoutToken(good, unauthorized, skipsToken))
		}
	})
	// A server may close the connection after a panic, but it must go on serving.
	after := sample().placed()
	after.Detail = "after a panic"
	return append(checks, Exchange{
		Message: wire.Message{Method: http.MethodGet, Target: scenario.PanicPath, Header: authorized(checkID)},
		Want:    Want{Status: http.StatusInternalServerError, Body: []byte(scenario.Recovered), Match: Contains},
		Cause:   "does not recover from a panic",
	}, after)
}

// Greeting is a harmless request that only the service answers rightly.
func Greeting() Exchange { return visit(scenario.ServiceApp().Groups[0].Routes[0]) }

func visit(endpoint scenario.Endpoint) Exchange {
	method, path, _ := strings.Cut(strings.Replace(endpoint.Line, "{id}", "7", 1), " ")
	return Exchange{
		Message: wire.Message{Method: method, Target: path, Header: authorized(checkID)},
		Want:    Want{Status: http.StatusOK, Body: []byte(endpoint.Text), Match: SameBytes, CopiesID: true},
		Cause:   "answers another route wrongly",
	}
}

// sample is a valid order whose values are at their limits.
func sample() purchase {
	return purchase{shop: "s7", currency: "EUR", id: checkID, Order: scenario.Order{Customer: "A", Lines: []scenario.OrderLine{
		{SKU: "A", Quantity: 1, Price: 1}, {SKU: "B", Quantity: 100, Price: 250},
	}}}
}

var unauthorized = Want{Status: http.StatusUnauthorized, CopiesID: true}

func withoutToken(e Exchange, want Want, cause string) Exchange {
	e.Header = e.Header.Clone()
	e.Header.Del("Authorization")
	e.Want, e.Cause, e.Detail, e.Trail = want, cause, "without a token", nil
	return e
}

func badTokens() []Exchange {
	checks := []Exchange{withoutToken(sample().placed(), unauthorized, skipsToken)}
	right := scenario.Authorization
	for _, token := range []string{right[:len(right)-1] + "x", right + "x", right[:len(right)-1]} {
		e := withoutToken(sample().placed(), unauthorized, skipsToken)
		e.Header.Set("Authorization", token)
		e.Detail = "with a wrong token"
		checks = append(checks, e)
	}
	return checks
}

// badBodies break each rule once, in an order's last line where they can, so that
// all lines must be looked at. The first body is valid.
func badBodies(send func(purchase) Exchange) []Exchange {
	checks := []Exchange{send(sample())}
	const firstLine = `{"sku":"A","quantity":1,"price":1}`
	endingIn := func(line string) string { return `{"customer":"A","note":"","lines":[` + firstLine + "," + line + "]}" }
	for _, bad := range []struct{ detail, body string }{
		{"JSON that breaks off", strings.TrimSuffix(endingIn(firstLine), "]}")},
		{"no customer", `{"note":"","lines":[` + firstLine + "]}"},
		{"an empty customer", `{"customer":"","note":"","lines":[` + firstLine + "]}"},
		{"no lines", `{"customer":"A","note":""}`},
		{"an empty list of lines", `{"customer":"A","note":"","lines":[]}`},
		{"an empty sku", endingIn(`{"sku":"","quantity":1,"price":1}`)},
		{"a quantity of 0", endingIn(`{"sku":"B","quantity":0,"price":1}`)},
		{"a quantity of 101", endingIn(`{"sku":"B","quantity":101,"price":1}`)},
		{`a quantity of "many"`, endingIn(`{"sku":"B","quantity":"many","price":1}`)},
		{"a price of 0", endingIn(`{"sku":"B","quantity":1,"price":0}`)},
	} {
		e := send(sample())
		e.Body, e.Trail, e.Detail = []byte(bad.body), nil, "with "+bad.detail
		e.Want, e.Cause = Want{Status: AnyClientError}, "does not validate the order"
		checks = append(checks, e)
	}
	return checks
}
