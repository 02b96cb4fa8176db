package importer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"routebench/internal/testenv"
)

func readRepository(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(append([]string{testenv.Root()}, path...)...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// manualBlock gives the first block of code under a heading of the manual.
func manualBlock(t *testing.T, heading string) string {
	_, section, _ := strings.Cut(readRepository(t, "docs", "inputs.md"), "\n### "+heading+"\n")
	parts := strings.SplitN(section, "```", 3)
	if len(parts) < 3 {
		t.Fatalf("the manual has no code under %q", heading)
	}
	_, code, _ := strings.Cut(parts[1], "\n")
	return code
}

func TestTheManualsListLoads(t *testing.T) {
	routes := must(t)(loadText(manualBlock(t, "Plain lists"), Options{}))
	if len(routes.Table) != 9 || len(routes.Notes) != 0 {
		t.Errorf("got\n%s%q", printed(routes), routes.Notes)
	}
}

func TestTheManualNamesEveryFormat(t *testing.T) {
	manual := readRepository(t, "docs", "inputs.md")
	for _, name := range append(Formats(), TrafficFormats()...) {
		if !strings.Contains(manual, "\n| `"+name+"` |") {
			t.Errorf("%s has no row", name)
		}
	}
}

const echoService = `router := echo.New()
	router.GET("/users/:id", h); router.Group("/api").POST("/jobs\\:batch", h); router.GET("/files/*", h)
	router.RouteNotFound("/api/*", h); router.Any("/hook", h)`

// Each service has the same two routes, and those that it lists as its own.
var services = []struct{ subject, heading, own, imports, code string }{
	{"gorilla", "gorilla", "GET /users/{id:[0-9]+}, OPTIONS /{path...}, ANY /hook", `"cmp"; "fmt"; "net/http"; "strings"; "github.com/gorilla/mux"`, `
		router, h := mux.NewRouter(), http.NotFound
		router.HandleFunc("/users/{id:[0-9]+}", h).Methods("GET")
		router.PathPrefix("/api").Subrouter().HandleFunc("/jobs:batch", h).Methods("POST")
		router.PathPrefix("/files/").Methods("GET").HandlerFunc(h)
		router.Methods("OPTIONS").HandlerFunc(h); router.HandleFunc("/hook", h).Host("a.example").Queries("v", "1")`},
	{"chi", "chi", "GET /users/{id:[0-9]+}, ANY /hook", `"fmt"; "net/http"; "github.com/go-chi/chi/v5"`, `
		router, h := chi.NewRouter(), http.NotFound
		router.Get("/users/{id:[0-9]+}", h); router.Get("/files/*", h); router.HandleFunc("/hook", h)
		router.Route("/api", func(r chi.Router) { r.Post("/jobs:batch", h) })`},
	{"gin", "gin", "GET /users/{id}, ANY /hook", `"fmt"; "github.com/gin-gonic/gin"`, `
		gin.SetMode(gin.ReleaseMode)
		router, h := gin.New(), func(*gin.Context) {}
		router.GET("/users/:id", h); router.Group("/api").POST("/jobs\\:batch", h); router.GET("/files/*path", h); router.Any("/hook", h)`},
	{"echo", "echo", "GET /users/{id}, ANY /hook", `"encoding/json"; "os"; "github.com/labstack/echo/v5"`, "h := func(*echo.Context) error { return nil }\n" + echoService},
	{"echo4", "echo", "GET /users/{id}, ANY /hook", `"encoding/json"; "os"; "github.com/labstack/echo/v4"`, "h := func(echo.Context) error { return nil }\n" + echoService},
	{"fiber", "fiber", "GET /users/{id:[-+]?[0-9]+}, ANY /hook", `"encoding/json"; "os"; "github.com/gofiber/fiber/v3"`, `
		router, h := fiber.New(), func(fiber.Ctx) error { return nil }
		router.Use(h); router.All("/hook", h)
		router.Get("/users/:id<int>", h); router.Group("/api").Post("/jobs\\:batch", h); router.Get("/files/*", h)`},
}

func TestTheManualsLinesPrintAServicesRoutes(t *testing.T) {
	if testing.Short() {
		t.Skip("builds six routers")
	}
	goTool := testenv.Program(t, "go")
	for _, service := range services {
		t.Run(service.subject, func(t *testing.T) {
			program := fmt.Sprintf("package main\nimport (%s)\nfunc main() {%s\n%s}\n", service.imports, service.code, manualBlock(t, service.heading))
			dir := filepath.Dir(writeFile(t, "main.go", program))
			for _, kind := range []string{".mod", ".sum"} {
				pins := readRepository(t, "_subjects", service.subject, "pins"+kind)
				if err := os.WriteFile(filepath.Join(dir, "go"+kind), []byte(pins), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var complaints strings.Builder
			run := exec.Command(goTool, "run", "-tags=nomsgpack", ".")
			run.Dir, run.Env, run.Stderr = dir, append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0"), &complaints
			listing, err := run.Output()
			if err != nil {
				t.Fatalf("%v\n%s", err, &complaints)
			}
			got := must(t)(loadText(string(listing), Options{})).Table.Lines()
			want := append(strings.Split(service.own, ", "), "GET /files/{path...}", "POST /api/jobs:batch")
			slices.Sort(want)
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("got %q from\n%s", got, listing)
			}
		})
	}
}
