package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/importer"
	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/convert"
	"routebench/internal/importer/requests"
	"routebench/internal/traffic"
)

func (a *app) requestsCommand() *cobra.Command {
	var options requests.Options
	choice := convert.Choice{Values: map[string]string{}}
	command := &cobra.Command{
		Use:   "requests FILE",
		Short: "Print a .http file from OpenAPI, Postman, curl, HAR or a log",
		Long: `Print a .http file to edit, and then to send with load --requests.

FILE is an OpenAPI document, a Postman collection, curl commands, a HAR file, an access log or
vegeta's targets. It is recognised by its content, and - is standard input. Nothing is sent or run.

Credentials become references to the environment, which the top of the file lists. A request has
"# @weight 0" and a reason if it needs values of your own, or if it may change data and comes from
OpenAPI or a recording. Remove that line to turn it on.`,
		Example: `  routebench requests openapi.yaml > api.http
  routebench requests openapi.yaml --only /orders,/users --set id=42 > api.http
  routebench requests shop.postman_collection.json > api.http
  pbpaste | routebench requests - > api.http`,
		RunE: func(command *cobra.Command, files []string) error {
			if len(files) != 1 {
				return errors.New("name one file, or - for standard input; see 'routebench requests --help'")
			}
			return a.Requests(command.Context(), files[0], options, choice)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&choice.Only, "only", nil, "print only the requests with one of these `WORDS` in their method, path, title, tags or folder")
	flags.Func("set", "give a variable your own value, as `NAME=VALUE`, and turn on the reads that needed it; repeat for more", func(text string) error {
		name, value, _ := strings.Cut(text, "=")
		if choice.Values[name] = value; value == "" {
			return errors.New("write it as NAME=VALUE")
		}
		return nil
	})
	flags.StringVar(&options.HARHost, "har-host", "", "print a HAR file's requests to this `HOST` (default the commonest)")
	flags.Func("expect-status", "print the recorded requests that got this `STATUS`, such as 200,404 (default 2xx)", func(text string) (err error) {
		options.Want.Statuses, err = traffic.ParseStatuses(text)
		return err
	})
	flags.StringVar(&options.Log.Format, "traffic-format", "", "`FORMAT` of a log, if it is detected wrongly: "+strings.Join(importer.TrafficFormats(), ", "))
	flags.Func("traffic-fields", "a log's own `NAMES` for its fields or columns, as in method=verb,path=req.where", func(text string) (err error) {
		options.Log.Fields, err = accesslog.ParseFields(text)
		return err
	})
	return command
}
