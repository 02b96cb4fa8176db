package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"routebench/internal/testenv/shop"
)

// ShopCommand prepares a load of the shop's requests, with their data and their token.
func ShopCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	return loadWith(t, shop.Requests, shop.Data, args)
}

// CheckoutCommand prepares a load of some requests for the shop's members. The sixth of those is banned.
func CheckoutCommand(t testing.TB, requests string, args ...string) *exec.Cmd {
	t.Helper()
	return loadWith(t, requests, "user\nada\nbob\ncy\ndi\ned\nbanned\n", args)
}

func loadWith(t testing.TB, requests, data string, args []string) *exec.Cmd {
	t.Helper()
	command := Command(t, append([]string{"load", "--requests", "api.http", "--data", "skus.csv"}, args...)...)
	command.Env = append(command.Env, "TOKEN="+shop.Token, "PASSWORD="+shop.Password)
	for name, text := range map[string]string{"api.http": requests, "skus.csv": data} {
		if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return command
}

// ShopBinary builds the shop as a program.
func ShopBinary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.exe")
	build := exec.Command("go", "build", "-o", path, "./internal/testenv/shop/serve")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}
