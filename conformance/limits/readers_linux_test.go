package limits

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/plan/planfile"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// reader is one way in. Its input is head, items with between, and tail. In an item, #
// stands for its number and @ for an object.
type reader struct {
	read                      func(path string) error
	file                      string
	limit                     int // in MiB
	head, item, between, tail string
	isYAML                    bool
	// fixed is set if the form has no room for any object, so that only refusals apply.
	fixed bool
	// inMemory is set if the input is a value, which the test must load first.
	inMemory bool
}

const (
	configMap = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"n#"},"x":@}`
	crd       = `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition",` +
		`"metadata":{"name":"k#s.a.test"},"spec":{"group":"a.test","scope":"Cluster",` +
		`"names":{"kind":"K#","plural":"k#s"},"versions":[{"name":"v1","served":true,` +
		`"schema":{"openAPIV3Schema":{"type":"object","properties":@}}}]}}`
	discoveryHead = `{"name":"a","version":"v1","rootUrl":"https://a.googleapis.com/","resources":{"topics":{"methods":{` +
		`"create":{"httpMethod":"POST","path":"v1/projects/{project}/topics","request":{"$ref":"S1"}},` +
		`"get":{"httpMethod":"GET","path":"v1/projects/{project}/topics/{topic}","response":{"$ref":"S1"}}}}},"schemas":{`
)

func readers() map[string]reader {
	object := func(read func(string) error, inMemory bool) reader {
		return reader{read: read, limit: 64, head: "{", item: `"n#":@`, between: ",", tail: "}", inMemory: inMemory}
	}
	settings := func(read func(string) error, file string, limit int, fixed bool) reader {
		return reader{read: read, file: file, limit: limit, head: "config:\n", item: "  n#: @\n", isYAML: true, fixed: fixed}
	}
	return map[string]reader{
		"manifest in YAML": {read: readManifest, limit: 256, item: "---\n" + configMap + "\n", isYAML: true},
		"manifest in JSON": {read: readManifest, limit: 256, item: configMap + "\n"},
		"CRDs in YAML":     {read: readSchema, limit: 256, item: "---\n" + crd + "\n", isYAML: true},
		"CRDs in JSON":     {read: readSchema, limit: 256, item: crd + "\n"},
		"Discovery": {
			read: readSchema, limit: 256, head: discoveryHead, item: `"S#":{"type":"object","properties":@}`, between: ",", tail: "}}",
		},
		"export": {read: readExport, limit: 256, head: `{"format":1,"project":"p","seed":"s","records":[`, between: ",", tail: "]}",
			item: `{"key":#,"urn":"urn:pulumi:s::p::a:b:C::n#","kind":"managed","object":{"id":"n#","inputs":@}}`},
		"Pulumi export": {read: readPulumiExport, limit: 256, head: `{"version":3,"deployment":{"resources":[`, between: ",", tail: "]}}",
			item: `{"urn":"urn:pulumi:s::p::a:b:C::n#","type":"a:b:C","inputs":@}`},
		"Terraform state": {read: readTerraformState, limit: 256, head: `{"version":4,"resources":[`, between: ",", tail: "]}",
			item: `{"mode":"managed","type":"a_b","name":"n#","provider":"provider.a","instances":[{"attributes":{"a":@}}]}`},
		"saved plan":        {read: readPlan, limit: 256, head: `{"format":1,"seed":"s","steps":{`, item: `"n#":@`, between: ",", tail: "}}"},
		"Google reply":      object(served(googleReply), false),
		"Kubernetes reply":  object(served(kubernetesReply), false),
		"program's value":   object(loaded(fromProgram), true),
		"Pulumi inputs":     object(loaded(fromPulumiProgram), true),
		"stack settings":    settings(readSettings, "", 64, false),
		"Pulumi settings":   settings(readPulumiSettings, "Pulumi.dev.yaml", 64, false),
		"purlin.yaml":       settings(findProject, "purlin.yaml", 1, true),
		"Pulumi.yaml":       settings(findProject, "Pulumi.yaml", 1, true),
		"quirks":            settings(readQuirks, "a.yaml", 4, true),
		"cluster's OpenAPI": {read: served(clusterSchemas), limit: 256, fixed: true},
	}
}

func failure[T any](_ T, err error) error { return err }

func readSchema(path string) error {
	return failure(gen.ReadFrom(context.Background(), builtin.Registry(), "", path, ""))
}
func readPulumiExport(path string) error { return failure(checkpoint.Read(path, os.Getenv)) }
func readPlan(path string) error         { return failure(planfile.Load(path, &secrets.Keyring{})) }
func readSettings(path string) error     { return failure(config.Load(path)) }
func findProject(path string) error      { return failure(project.Find(filepath.Dir(path))) }

func readQuirks(path string) error {
	return failure((&quirks.Library{Dir: filepath.Dir(path)}).For("a", "v1", "A"))
}

func readTerraformState(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return failure(terraform.Read(file, path))
}

func readManifest(path string) error {
	text, err := textfile.Read(path, manifest.MaxBytes)
	if err != nil {
		return err
	}
	return failure(manifest.Parse("manifest", text))
}

func readExport(path string) error {
	text, err := textfile.Read(path, state.MaxExportBytes)
	if err != nil {
		return err
	}
	return failure(state.ParseExport(text))
}

func readPulumiSettings(path string) error {
	path = filepath.Join(filepath.Dir(path), "Pulumi.yaml")
	if err := os.WriteFile(path, []byte("name: p"), 0o600); err != nil {
		return err
	}
	p, err := files.LoadProject(path)
	if err != nil {
		return err
	}
	return failure(p.LoadStack("dev"))
}

// served makes the file the reply to every request.
func served(ask func(*httptest.Server) error) func(string) error {
	return func(path string) error {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) }))
		defer server.Close()
		return ask(server)
	}
}

func googleReply(s *httptest.Server) error {
	client := &transport.Client{HTTP: s.Client(), Endpoint: s.URL, Limits: &transport.Limits{}}
	return failure(client.Do(context.Background(), transport.Request{Verb: http.MethodGet, URL: "https://a.test/v1/a"}))
}

func kubernetesReply(s *httptest.Server) error {
	return failure((&kubeapi.Client{HTTP: s.Client(), Server: s.URL}).Get(context.Background(), "/api/v1/a", nil))
}

func clusterSchemas(s *httptest.Server) error {
	return failure(openapi.Fetch(context.Background(), s.Client(), s.URL))
}

// loaded makes the file a value that a program holds.
func loaded(send func(map[string]any) error) func(string) error {
	return func(path string) error {
		var fields map[string]any
		data, err := os.ReadFile(path)
		if err = errors.Join(err, json.Unmarshal(data, &fields)); err != nil {
			return err
		}
		return send(fields)
	}
}

// engine accepts whatever reaches it.
type engine struct{ goal.Monitor }

func (engine) Declare([]urn.URN) error                       { return nil }
func (engine) Abandon(urn.URN)                               {}
func (engine) Stream()                                       {}
func (engine) Conceal(value.Value)                           {}
func (engine) Settings(goal.SettingUse)                      {}
func (engine) Export(value.Object)                           {}
func (engine) Register(_ goal.Goal, reply func(goal.Result)) { reply(goal.Result{}) }

func fromProgram(fields map[string]any) error {
	return program.Inline(func(ctx *purlin.Context) error {
		ctx.Export("x", purlin.Any(fields))
		return nil
	}).Run(context.Background(), goal.Info{Project: "p", Stack: "s"}, engine{})
}

func fromPulumiProgram(fields map[string]any) (err error) {
	inputs, err := structpb.NewStruct(fields)
	if err != nil {
		return err
	}
	server, err := monitor.Serve(monitor.Options{Info: goal.Info{Project: "p", Stack: "s"}, Engine: engine{}})
	if err != nil {
		return err
	}
	defer func() {
		// The program is told only that it failed. One that did not still ends here without a stack.
		if why := server.Finish(nil); err != nil {
			err = errors.Join(why, err)
		}
	}()
	conn, err := grpc.NewClient(server.Address(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer conn.Close()
	request := &pulumirpc.RegisterResourceRequest{Type: "a:b:C", Name: "n", Object: inputs}
	return failure(pulumirpc.NewResourceMonitorClient(conn).RegisterResource(context.Background(), request, grpc.MaxCallRecvMsgSize(256*mib)))
}
