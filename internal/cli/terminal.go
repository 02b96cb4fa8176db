package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"routebench/internal/report"
)

// terminalWidth is 0 where w is no terminal that can be drawn on.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func textOptions(stdout io.Writer) report.TextOptions {
	width := terminalWidth(stdout)
	return report.TextOptions{Width: max(width, 80), Color: width > 0 && os.Getenv("NO_COLOR") == ""}
}
