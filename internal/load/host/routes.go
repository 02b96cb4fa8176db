package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"routebench/internal/syntax"
	"routebench/internal/wire"
)

// RoutesFile is what a server reads from the file that ROUTES names.
func RoutesFile(entries []syntax.Entry) []byte {
	type registration struct {
		Method string   `json:"method"`
		Path   string   `json:"path"`
		Params []string `json:"params"`
	}
	registrations := make([]registration, len(entries))
	for i, entry := range entries {
		registrations[i] = registration{entry.Method, entry.Path, append([]string{}, entry.Keys...)}
	}
	var file strings.Builder
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)      // a plain reader should see <name> as it is
	_ = encoder.Encode(registrations) // strings cannot fail to encode
	return []byte(file.String())
}

// writeTable puts the table in a folder, in the form that the subject reads, and
// names the file among the variables. A subject without a [syntax] translates it itself.
func (l *Local) writeTable(folder string, variables map[string]string) error {
	variable, name, data := wire.RoutesVariable, "routes.txt", []byte(strings.Join(l.Table.Lines(), "\n"))
	if l.Built.Syntax != nil {
		translator, err := l.Built.Syntax.Compile()
		if err != nil {
			return err
		}
		entries, _ := translator.Entries(l.Table)
		variable, name, data = wire.EntriesVariable, "routes.json", RoutesFile(entries)
	}
	variables[variable] = filepath.Join(folder, name)
	return os.WriteFile(variables[variable], data, 0o600)
}
