package main

import (
	"net/http"

	"github.com/labstack/echo/v5"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		e := echo.New()
		fill(e, app)
		return e, nil
	})
}

// router is an Echo or a Group.
type router interface {
	Use(...echo.MiddlewareFunc)
	Group(string, ...echo.MiddlewareFunc) *echo.Group
	Add(string, string, echo.HandlerFunc, ...echo.MiddlewareFunc) echo.RouteInfo
}

func fill(r router, group adapter.Group) {
	for _, middleware := range group.Middleware {
		r.Use(func(next echo.HandlerFunc) echo.HandlerFunc { return wrap(middleware, next) })
	}
	for _, inner := range group.Groups {
		fill(r.Group(inner.Prefix), inner)
	}
	for _, route := range group.Routes {
		r.Add(route.Method, route.Path, handlerOf(route))
	}
}

func wrap(middleware adapter.Middleware, next echo.HandlerFunc) echo.HandlerFunc {
	switch middleware {
	case adapter.Recover:
		return func(c *echo.Context) (err error) {
			defer func() {
				if recover() != nil {
					err = c.String(http.StatusInternalServerError, adapter.Recovered)
				}
			}()
			return next(c)
		}
	case adapter.CopyRequestID:
		return func(c *echo.Context) error {
			c.Response().Header().Set(adapter.RequestIDHeader, c.Request().Header.Get(adapter.RequestIDHeader))
			return next(c)
		}
	case adapter.CheckToken:
		return func(c *echo.Context) error {
			if c.Request().Header.Get("Authorization") != adapter.Authorization {
				return c.NoContent(http.StatusUnauthorized)
			}
			return next(c)
		}
	}
	return func(c *echo.Context) error {
		middleware.Mark()
		return next(c)
	}
}

func handlerOf(route adapter.Endpoint) echo.HandlerFunc {
	switch route.Kind {
	case adapter.ReadParams:
		return func(c *echo.Context) error { route.Serve(c.Response(), c.Param); return nil }
	case adapter.ReadQuery:
		return func(c *echo.Context) error { route.Serve(c.Response(), c.QueryParam); return nil }
	}
	return func(c *echo.Context) error {
		var order adapter.Order
		if c.Bind(&order) != nil || order.Validate() != nil {
			return c.NoContent(http.StatusBadRequest)
		}
		if route.Kind == adapter.BindOrder {
			adapter.Place(&order, "", "")
			return nil
		}
		return c.JSON(http.StatusCreated, adapter.Place(&order, c.Param("shop"), c.QueryParam("currency")))
	}
}
