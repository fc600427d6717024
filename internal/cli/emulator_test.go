package cli

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"testing"
)

func TestEmulatorStartsServicesDisabled(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "purlin", "emulator", "--json", "--listen", "127.0.0.1:0", "--start-disabled",
		"pubsub.googleapis.com")
	cmd.Dir = t.TempDir()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has stopped it
	var listening struct{ Endpoint string }
	if err := json.NewDecoder(out).Decode(&listening); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{
		"/pubsub.googleapis.com/v1/projects/demo/topics":         http.StatusForbidden,
		"/secretmanager.googleapis.com/v1/projects/demo/secrets": http.StatusOK,
	} {
		reply, err := http.Get(listening.Endpoint + path)
		if err != nil {
			t.Fatal(err)
		}
		if reply.Body.Close(); reply.StatusCode != want {
			t.Errorf("%s answers %d, want %d", path, reply.StatusCode, want)
		}
	}
}
