package cli

import (
	"fmt"
	"strings"

	"routebench/internal/experiment"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// task is a group of flags in a command's help.
type task struct{ title, flags, example string }

const (
	tableFlags  = "suite routes routes-format base-path count-column traffic traffic-format traffic-fields"
	outputFlags = "out json verbose rebuild runtimes help"
)

// tasks holds each command's groups, with an example that follows the command's name.
var tasks = map[string][]task{
	"run": {
		{"Choose what to measure", "subjects suite", "-s chi,gin,echo --suite all"},
		{"Measure your own routes", tableFlags + " at-rps", "--routes openapi.yaml --traffic access.log"},
		{"Compare with a baseline", "baseline fail-over profile", "-s ./bench --baseline ./bench@git:main --fail-over 5%"},
		{"Measure for longer", "duration rounds slice procs seed", "-d 2s --rounds 24"},
		{"Keep the result", outputFlags, "--out before"},
	},
	"load": {
		{"Compare frameworks", "subjects scenario delay", "-s netty,axum,node,gin --scenario hello,json"},
		{"See what each needs at your traffic", "at-rps", "-s gin,express,fastapi --scenario db --at-rps 5000"},
		{"Load them with your own routes", tableFlags, "-s frameworks --routes openapi.yaml"},
		{"Test your own service", "url pid method header body", "--url http://localhost:8080/health --rate 5000"},
		{"Reach it by TLS or a Unix socket", "cacert cert key insecure unix-socket", "https://localhost:8443 --cacert ca.pem --cert me.pem"},
		{"Send it a mix of requests", "requests data users env har-host allow-writes dry-run", "--url http://localhost:8080 --requests api.http --data skus.csv"},
		{"Check its answers", "expect-status expect-body expect-contains expect-json max-errors", `--url http://localhost:8080/orders/7 --expect-json '/state "paid"'`},
		{"Shape the load", "connections rate slo arrivals timeout", "-s chi,fiber --slo p99=10ms"},
		{"Choose the protocol", "tls http2 streams pipeline no-keepalive", "-s gin,axum --tls --http2 -c 16 --streams 16"},
		{"Fail a build", "baseline fail-over require", "-s ./server --baseline ./server@git:main --fail-over 5%"},
		{"Measure for longer, or on other CPUs", "duration rounds slice warmup seed generator server-cpus generator-cpus", "-d 20s --server-cpus 0-3"},
		{"Run on Kubernetes", "kubernetes " + strings.Join(experiment.ClusterFlags, " "), "--kubernetes --generators 4 -s gin,fiber,chi"},
		{"Run on hosts over SSH", "server-host generator-hosts server-address", "--server-host a --generator-hosts b,c -s gin,fiber"},
		{"Keep the result", outputFlags, "--out before"},
	},
	"check": {
		{"Verify routers and servers", "subjects suite tls http2", "-s all --suite all"},
		{"Verify them on your own routes", tableFlags, "--routes openapi.yaml"},
		{"Plan a migration", "from", "--from gorilla -s chi --routes openapi.yaml"},
		{"Hunt for routing bugs", "random seed baseline", "-s ./bench --random 1000 --baseline ./bench@git:main"},
		{"Keep the result", outputFlags, "--out checked"},
	},
	"history": {
		{"Choose the routes", tableFlags, "./bench@git:v1.0..main --routes openapi.yaml"},
		{"Grow a series", "append", "./bench@git:v1.0.. --append series"},
		{"Measure over TCP", "scenario delay connections rate arrivals timeout tls http2 streams pipeline no-keepalive warmup generator server-cpus generator-cpus", "./server@git:HEAD~20.. --scenario json"},
		{"Measure for longer", "duration rounds slice procs seed", "chi@v5.0.7..v5.2.3 --rounds 24"},
		{"Keep the result", outputFlags, "chi@v5.0.7.. --out chi"},
	},
}

// usageByTask lists each flag under the first task that names it.
func usageByTask(command *cobra.Command) error {
	text := "Usage:\n  " + command.UseLine() + "\n"
	listed := map[string]bool{}
	for _, t := range tasks[command.Name()] {
		group := pflag.NewFlagSet(t.title, pflag.ContinueOnError)
		group.SortFlags = false
		for name := range strings.FieldsSeq(t.flags) {
			if flag := command.Flags().Lookup(name); flag != nil && !listed[name] {
				group.AddFlag(flag)
				listed[name] = true
			}
		}
		text += fmt.Sprintf("\n%s:\n  %s %s\n\n%s", t.title, command.CommandPath(), t.example, group.FlagUsagesWrapped(80))
	}
	_, err := fmt.Fprint(command.OutOrStderr(), text)
	return err
}
