// Command bench runs Purlin beside its peers, and prints each ratio with its spread
// and its targets. It fails if a tool did not do its work, or a row falls short of
// what it must reach. It wants an otherwise idle Linux machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/bench/adoption"
	"github.com/purlin-iac/purlin/bench/build"
	"github.com/purlin-iac/purlin/bench/cluster"
	"github.com/purlin-iac/purlin/bench/google"
	"github.com/purlin-iac/purlin/bench/googlework"
	"github.com/purlin-iac/purlin/bench/hosted"
	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/bench/plugins"
	"github.com/purlin-iac/purlin/bench/scale"
)

func main() {
	log.SetFlags(0)
	groups := flag.String("rows", "cluster,installs,secret,google,googlework,hosted,plugins,adopt,layered,wide,deep,build",
		"the groups of rows to measure; floor and rebuild are quick parts of cluster and build")
	cold := flag.Bool("cold", false, "also build Pulumi's SDKs from an empty cache, which takes ten minutes of CPU")
	runs := flag.Int("runs", 5, "how often to repeat each measurement; those on the cluster take three times as many")
	flag.Parse()
	suites := map[string]measure.Suite{
		"cluster": cluster.Run, "floor": cluster.Floor, "installs": cluster.Installs, "secret": cluster.Secret,
		"google": google.Run, "hosted": hosted.Run, "layered": scale.Layered, "wide": scale.Wide, "deep": scale.Deep,
		"googlework": googlework.Run,
		"plugins":    plugins.Run, "adopt": adoption.Run, "build": build.Suite(*cold), "rebuild": build.Rebuild,
	}
	if err := run(suites, strings.Split(*groups, ","), *runs); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(suites map[string]measure.Suite, groups []string, runs int) error {
	if runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	for _, group := range groups {
		if suites[group] == nil {
			return fmt.Errorf("there are no rows named %q; see -help", group)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "purlin-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	setup := measure.Setup{Purlin: filepath.Join(dir, "purlin"), Runs: runs, Logf: log.Printf}
	if setup.Root, err = buildPurlin(ctx, setup.Purlin); err != nil {
		return err
	}

	var rows []measure.Row
	var failures []error
	for _, group := range groups {
		if setup.Dir, err = os.MkdirTemp(dir, group); err != nil {
			return err
		}
		measured, err := suites[group](ctx, setup)
		rows = append(rows, measured...)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", group, err))
		}
	}
	log.New(os.Stdout, "", 0).Printf("\nMedians on %s/%s, %d cores, %s.\n\n%s",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), measure.Table(rows))
	if slices.ContainsFunc(rows, measure.Row.Missed) {
		failures = append(failures, errors.New("a row falls short of what it must reach"))
	}
	return errors.Join(failures...)
}

// buildPurlin builds the checkout's command, and returns the checkout.
func buildPurlin(ctx context.Context, binary string) (string, error) {
	found, err := measure.Time(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/purlin-iac/purlin"))
	if err != nil {
		return "", err
	}
	root := strings.TrimSpace(string(found.Stdout))
	_, err = measure.Time(exec.CommandContext(ctx, "go", "build", "-C", root, "-o", binary, "./cmd/purlin"))
	return root, err
}
