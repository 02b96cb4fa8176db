package job

import (
	"context"
	"io"

	"routebench/internal/importer/convert"
	"routebench/internal/importer/requests"
)

// Requests prints a file of another kind as a .http file.
func (a *App) Requests(ctx context.Context, path string, options requests.Options, choice convert.Choice) error {
	options.Stdin = a.Stdin
	converted, err := interruptibly(ctx, func() (*requests.Converted, error) { return requests.Convert(path, options, choice) })
	if err != nil {
		return err
	}
	if _, err := io.WriteString(a.Stdout, converted.Text); err != nil {
		return err
	}
	a.inputs(ctx).note(converted.Notes)
	a.Note("Requests: %d on, %d off.", converted.On, converted.Off)
	return nil
}
