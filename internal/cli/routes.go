package cli

import (
	"errors"

	"routebench/internal/job"

	"github.com/spf13/cobra"
)

func (a *app) routesCommand() *cobra.Command {
	var user job.UserRoutes
	command := &cobra.Command{
		Use:   "routes FILE...",
		Short: "Print your routes as they were understood",
		Long: `Print your routes as they were understood, one a line, in a form that --routes reads back.

A FILE is a plain list, an OpenAPI document, a CSV file, Go source with ServeMux
registrations, or the route listing of gin, echo, fiber, chi, Rails, Laravel or
Flask; - is standard input. With --traffic, a tab and a count follow each route.`,
		Example: `  routebench routes openapi.yaml
  rails routes | routebench routes -
  routebench routes openapi.yaml --traffic access.log.gz > weighted.txt`,
		RunE: func(command *cobra.Command, files []string) error {
			user.Files = append(user.Files, files...)
			if len(user.Files) == 0 {
				return errors.New("name a file of routes, or - for standard input; see 'routebench routes --help'")
			}
			return a.Routes(command.Context(), user)
		},
	}
	registerUserRoutes(command.Flags(), &user)
	command.Flags().Lookup("routes").Hidden = true
	return command
}
