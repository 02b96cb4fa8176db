package subject

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"routebench/internal/workload/scenario"
)

func (m *Manifest) validateService() error {
	switch {
	case m.Service != "" && !m.isAdapter():
		return errors.New(`service names a Go subject's file; a server lists "service" in scenarios`)
	case m.Service != "" && (path.Ext(m.Service) != ".go" || strings.ContainsAny(m.Service, `/\`)):
		return fmt.Errorf(`service %q is not valid; name a Go file beside the manifest, such as "service.go"`, m.Service)
	case m.Service == "" && m.isAdapter() && m.Serves(scenario.Service.Name):
		return errors.New(`the service scenario needs the file that calls adapter.Service; add a line such as service = "service.go"`)
	}
	return nil
}

// WithoutService is the subject as if it had no such file.
func (s Subject) WithoutService() *Subject {
	s.Service = ""
	s.Scenarios = slices.DeleteFunc(slices.Clone(s.Scenarios), func(name string) bool { return name == scenario.Service.Name })
	return &s
}
