package main

import (
	"net/http"

	"github.com/gofiber/fiber/v3"
	"github.com/valyala/fasthttp"

	"routebench/adapter"
)

func init() {
	adapter.ServiceNative(attach, func(root adapter.Group) (adapter.Server[*fasthttp.RequestCtx], error) {
		app := fiber.New()
		fill(app, root)
		return serverOf(app), nil
	})
}

func attach(header http.Header, body []byte) func(*fasthttp.RequestCtx) {
	var fields [][2]string
	for name := range header {
		fields = append(fields, [2]string{name, header.Get(name)})
	}
	return func(c *fasthttp.RequestCtx) {
		for _, field := range fields {
			c.Request.Header.Set(field[0], field[1])
		}
		c.Request.SetBodyRaw(body)
	}
}

func fill(router fiber.Router, group adapter.Group) {
	for _, middleware := range group.Middleware {
		router.Use(middlewareOf(middleware))
	}
	for _, inner := range group.Groups {
		fill(router.Group(inner.Prefix), inner)
	}
	for _, route := range group.Routes {
		router.Add([]string{route.Method}, route.Path, handlerOf(route))
	}
}

func middlewareOf(middleware adapter.Middleware) fiber.Handler {
	switch middleware {
	case adapter.Recover:
		return func(c fiber.Ctx) (err error) {
			defer func() {
				if recover() != nil {
					err = c.Status(fiber.StatusInternalServerError).SendString(adapter.Recovered)
				}
			}()
			return c.Next()
		}
	case adapter.CopyRequestID:
		return func(c fiber.Ctx) error {
			c.Set(adapter.RequestIDHeader, c.Get(adapter.RequestIDHeader))
			return c.Next()
		}
	case adapter.CheckToken:
		return func(c fiber.Ctx) error {
			if c.Get(fiber.HeaderAuthorization) != adapter.Authorization {
				return c.SendStatus(fiber.StatusUnauthorized)
			}
			return c.Next()
		}
	}
	return func(c fiber.Ctx) error {
		middleware.Mark()
		return c.Next()
	}
}

func handlerOf(route adapter.Endpoint) fiber.Handler {
	switch route.Kind {
	case adapter.ReadParams:
		return func(c fiber.Ctx) error {
			return answer(c, route.Route, func(name string) string { return c.Params(name) })
		}
	case adapter.ReadQuery:
		return func(c fiber.Ctx) error {
			return answer(c, route.Route, func(name string) string { return c.Query(name) })
		}
	}
	return func(c fiber.Ctx) error {
		var order adapter.Order
		if c.Bind().JSON(&order) != nil || order.Validate() != nil {
			return c.SendStatus(fiber.StatusBadRequest)
		}
		if route.Kind == adapter.BindOrder {
			adapter.Place(&order, "", "")
			return nil
		}
		return c.Status(fiber.StatusCreated).JSON(adapter.Place(&order, c.Params("shop"), c.Query("currency")))
	}
}
