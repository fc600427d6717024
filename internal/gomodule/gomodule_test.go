package gomodule

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gomodule/proxytest"
)

func TestReadFile(t *testing.T) {
	source, proxy := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/words\n", "a.json": "{}"} {
		if err := os.WriteFile(filepath.Join(source, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pin := Pin{Path: "example.com/words", Version: "v1.0.0"}
	pin.Sum, pin.GoModSum = proxytest.Publish(t, proxy, source, pin.Path, pin.Version)
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	t.Setenv("GOPROXY", proxytest.URL(proxy))
	t.Setenv("GOSUMDB", "off")

	if _, err := pin.ReadFile(t.Context(), "a.json", Options{Offline: true}); !errors.Is(err, ErrUnavailable) {
		t.Errorf("offline, with an empty cache: %v", err)
	}
	other := pin
	other.Sum = pin.GoModSum
	if _, err := other.ReadFile(t.Context(), "a.json", Options{}); err == nil || !strings.Contains(err.Error(), "not the pinned one") {
		t.Errorf("other contents must not pass for being offline: %v", err)
	}
	notices := 0
	for range 2 {
		data, err := pin.ReadFile(t.Context(), "a.json", Options{Notice: func(string) { notices++ }})
		if string(data) != "{}" || err != nil || notices != 1 {
			t.Errorf("got %q, %v, after %d notices", data, err, notices)
		}
		t.Setenv("GOPROXY", "off")
	}
}
