package subject

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"routebench/internal/workload/scenario"
)

func (m *Manifest) validateService() error {
	switch {
	case m.Service != "" && !m.isAdapter():
		return errors.New(`service names a Go subject's file; a server lists "service" in scenarios`)
	case m.Service != "" && (path.Ext(m.Service) != ".go" || strings.ContainsAny(m.Service, `/\`)):
		return fmt.Errorf(`service %q will not do; name a Go file beside the manifest, such as "service.go"`, m.Service)
	case m.Service == "" && m.isAdapter() && m.Serves(scenario.Service.Name):
		return errors.New(`the service scenario needs the file that calls adapter.AddService; add a line such as service = "service.go"`)
	}
	return nil
}
