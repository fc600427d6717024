package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gomodule/proxytest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const libraryUser = `package main

import (
	"github.com/purlin-iac/purlin"

	"example.com/platform"
	compute "example.com/platform/gen/google/compute/v1"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		network := purlin.Must(compute.NewNetwork(ctx, "main", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}))
		var firewall *compute.Firewall = purlin.Must(platform.NewSSHAccess(ctx, "main", network)).Firewall
		ctx.Export("firewall", firewall.Name)
		return nil
	})
}
`

func (p *project) goCommand(args ...string) {
	p.t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = p.dir, p.command().Env
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func TestALibraryBringsItsTypesAndRules(t *testing.T) {
	t.Parallel()
	app := newProject(t, "app", emulator.Options{})
	root, platform := *app, *app
	root.dir, platform.dir = filepath.Dir(app.dir), filepath.Join(filepath.Dir(app.dir), "platform")
	root.ok("new", "platform", "--library", "example.com/platform")
	must(t, os.Mkdir(filepath.Join(platform.dir, "quirks"), 0o700))
	platform.write("quirks/compute.yaml", "types:\n  Firewall: {warning: ask the network team}\n")
	app.write("main.go", libraryUser)

	root.goCommand("work", "init", "./app", "./platform")
	app.ok("up", "--yes").says("ask the network team")
	app.ok("add", "--facts-only", "compute/v1:Network").says("example.com/platform/gen/google/compute/v1")
	app.ok("sdk").says("go.work")
	app.goCommand("list", "-deps", ".")
	app.ok("preview").says("No changes")
	source := read(t, filepath.Join(platform.dir, "components.go"))
	platform.write("components.go", strings.Replace(source, `"22"`, `"2222"`, 1))
	app.ok("preview").says("2222") // the check that skips a build saw the library

	platform.write("components.go", source)
	platform.write("quirks/compute.yaml", "types:\n  Firewall: {forget: true}\n  Network: {forget: true}\n")
	proxy := t.TempDir()
	proxytest.Publish(t, proxy, platform.dir, "example.com/platform", "v1.0.0")
	app.env["GOWORK"], app.env["GOPROXY"], app.env["GOSUMDB"] = "off", proxytest.URL(proxy), "off"
	app.env["GOMODCACHE"], app.env["GOFLAGS"] = t.TempDir(), os.Getenv("GOFLAGS")+" -modcacherw"
	app.goCommand("get", "example.com/platform@v1.0.0")
	app.ok("preview").says("No changes")

	// A new machine, and a program that no longer compiles: the library's rules must hold all the same.
	app.edit("func main() {", "func main() { broken")
	app.env["GOMODCACHE"], app.env["GOPROXY"] = t.TempDir(), "off"
	app.fails("destroy", "--yes").says("go mod download")
	app.env["GOPROXY"] = proxytest.URL(proxy)
	app.ok("destroy", "--yes")
	for _, call := range app.google.Requests() {
		if call.Verb == "DELETE" {
			t.Errorf("the library's rule did not stop %v", call)
		}
	}
}
