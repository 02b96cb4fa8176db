package importer

import (
	"errors"
	"regexp"
)

var errAccessLog = errors.New("this is an access log, which holds URLs and not route patterns; give it to --traffic, beside a file of routes")

const (
	printRoutes = "source code is not read, so print the routes of the running service (see docs/inputs.md)"
	toOpenAPI   = "convert it to OpenAPI"
	writeList   = `write its routes as lines such as "GET /users/{id}"`
)

// unreadFormats are what people bring that is not read, with a sign of each.
var unreadFormats = []struct{ sign, name, remedy string }{
	{`^#%RAML`, "RAML", toOpenAPI},
	{`^FORMAT: 1A`, "API Blueprint", toOpenAPI},
	{`(?i)^\s*<(?:!doctype html|html)`, "a web page", "download the raw file, such as the openapi.json behind the page"},
	{`^\s*<\?xml`, "XML", toOpenAPI},
	{`"log"\s*:\s*\{\s*"(?:version|creator|entries)"`, "a HAR file, which holds URLs and not route patterns", "give it to --traffic, beside a file of routes"},
	{`"__export_format"|"_type"\s*:\s*"export"|^type: collection\.insomnia`, "an export of Insomnia", "export it as OpenAPI, or as HAR for --traffic"},
	{`"requests"\s*:\s*\[`, "a Postman collection of version 1", "export it as version 2.1"},
	{`^\s*"?asyncapi"?\s*:`, "AsyncAPI, which has no HTTP routes", "give OpenAPI"},
	{`^apiVersion: `, "a Kubernetes manifest", writeList},
	{`^\s*location\s.*\{`, "nginx's configuration", writeList},
	{`^type (?:Query|Mutation) \{`, "a GraphQL schema, which is served by one route", `write that as "POST /graphql"`},
	{`routes\.draw|^\s*(?:get|post|put|patch|delete) +["']`, "a router's source in Ruby or Elixir", `give the output of "rails routes" or "mix phx.routes"`},
	{`^\s*Route::`, "Laravel's source", `give the output of "php artisan route:list"`},
	{`^\s*urlpatterns\b`, "Django's source", `give the output of "manage.py show_urls"`},
	{`@(?:Get|Post|Request)Mapping`, "Spring's source", "give the JSON of /actuator/mappings"},
	{`(?i)^[^#\n]*[.@](?:get|post|put|patch|delete|route)\(\s*["'\x60]`, "source code", printRoutes},
	{`^\s*curl\s`, "a script of curl commands", writeList},
	{"^#{1,6} +[*`]*(?:GET|POST|PUT|PATCH|DELETE)\\b", "Markdown with routes in its headings", "read them with --routes-format columns"},
	{`^\s*["']?/\S*:\s*$`, "a part of an OpenAPI document", `give the whole of it, or put "paths:" above this part`},
	{`(?:^\s*(?:- )?[\w-]+:(?: .*)?\n){3}`, "YAML, but not OpenAPI", writeList},
}

// likelyFormat says what a file that could not be read seems to be, and what to
// do. It gives "" if it cannot tell.
func likelyFormat(text string) string {
	head := text[:min(len(text), MaxLine)]
	for _, kind := range unreadFormats {
		if regexp.MustCompile("(?m)" + kind.sign).MatchString(head) {
			return "this looks like " + kind.name + "; " + kind.remedy
		}
	}
	return ""
}
