package main

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		engine := gin.New()
		fill(engine, app)
		return engine, nil
	})
}

func fill(router gin.IRouter, group adapter.Group) {
	for _, middleware := range group.Middleware {
		router.Use(middlewareOf(middleware))
	}
	for _, inner := range group.Groups {
		fill(router.Group(inner.Prefix), inner)
	}
	for _, route := range group.Routes {
		router.Handle(route.Method, route.Path, handlerOf(route))
	}
}

func middlewareOf(middleware adapter.Middleware) gin.HandlerFunc {
	switch middleware {
	case adapter.Recover:
		return gin.CustomRecoveryWithWriter(nil, func(c *gin.Context, _ any) {
			c.String(http.StatusInternalServerError, adapter.Recovered)
			c.Abort()
		})
	case adapter.CopyRequestID:
		return func(c *gin.Context) {
			c.Header(adapter.RequestIDHeader, c.GetHeader(adapter.RequestIDHeader))
			c.Next()
		}
	case adapter.CheckToken:
		return func(c *gin.Context) {
			if c.GetHeader("Authorization") != adapter.Authorization {
				c.AbortWithStatus(http.StatusUnauthorized)
				return
			}
			c.Next()
		}
	}
	return func(c *gin.Context) {
		middleware.Mark()
		c.Next()
	}
}

func handlerOf(route adapter.Endpoint) gin.HandlerFunc {
	switch route.Kind {
	case adapter.ReadParams:
		return func(c *gin.Context) { route.Serve(c.Writer, c.Param) }
	case adapter.ReadQuery:
		return func(c *gin.Context) { route.Serve(c.Writer, c.Query) }
	}
	return func(c *gin.Context) {
		var order adapter.Order
		switch {
		case c.ShouldBindJSON(&order) != nil: // which validates by the binding tags
			c.Status(http.StatusBadRequest)
		case route.Kind == adapter.BindOrder:
			adapter.Place(&order, "", "")
		default:
			c.JSON(http.StatusCreated, adapter.Place(&order, c.Param("shop"), c.Query("currency")))
		}
	}
}
