package state

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseLocation(t *testing.T) {
	dir := t.TempDir()
	for text, want := range map[string]struct {
		backend Backend
		shown   string
	}{
		"a/state.db":                  {SQLite, filepath.Join(dir, "a", "state.db")},
		"sqlite://me@work.db":         {SQLite, filepath.Join(dir, "me@work.db")},
		"gs://bucket/a?lease=2m":      {GCS, "gs://bucket/a?lease=2m"},
		"postgresql://u:canary@h:1/d": {Postgres, "postgresql://u@h:1/d"},
		"postgres://u:can@ary@h/d":    {Postgres, "postgres://u@h/d"},
		"postgres://h/d?sslmode=require&password=canary&sslpassword=canary": {Postgres, "postgres://h/d?sslmode=require"},
	} {
		got, err := ParseLocation(text, dir)
		if err != nil || got.Backend != want.backend || fmt.Sprint(got) != want.shown {
			t.Errorf("%s: got %s %v and %v, want %v", text, got.Backend, got, err, want)
		}
		if secret := strings.Contains(text, "ary"); secret != (len(Passwords(text)) > 0) {
			t.Errorf("%s: its passwords are %q", text, Passwords(text))
		}
	}
}

func TestAWrongLocationIsRefusedWithoutItsPassword(t *testing.T) {
	for _, text := range []string{
		"mysql://u:canary@h/d", "u:canary@h://d", "postgres:/u:canary@h/d", "u:canary@h/d", "sqlite://u:canary@h", "sqlite://",
		"host=h password=canary", "postgres://h password=canary", "postgres://h/d&password=canary", "postgres:u:canary",
		"postgres://u:canary", "postgres://u:canary%zz@h/d", "postgres://u:12/canary@h/d", "postgres://u:12?canary@h/d",
		"postgres://u:12#canary@h/d", "postgres://h/d?password=a@canary", "postgres://h/d?password=canary%", "postgres://u:can ary\n@h",
		"gs://u:canary@bucket", "gs://bucket?password=canary", "gs://",
	} {
		_, err := ParseLocation(text, ".")
		if err == nil || !strings.Contains(err.Error(), "next: ") || strings.Contains(err.Error()+Redact(text), "ary") {
			t.Errorf("%q is shown as %q, and its error is %v", text, Redact(text), err)
		}
	}
}

func TestAnImportNeverLowersTheSerial(t *testing.T) {
	for _, tc := range []struct{ here, exported, want int64 }{{0, 40, 41}, {7, 40, 41}, {90, 40, 91}} {
		here, exported := NewSnapshot(), NewSnapshot()
		here.Serial, exported.Serial, exported.Migration = tc.here, tc.exported, &Migration{To: "elsewhere"}
		if here.Apply(exported.Replacing(here, "dev", "p")); here.Serial != tc.want || here.Migration != nil {
			t.Errorf("%v: got serial %d and the mark %v", tc, here.Serial, here.Migration)
		}
	}
}
