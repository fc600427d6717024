package purlintest_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/purlintest"
)

func TestDefaultLabels(t *testing.T) {
	t.Parallel()
	type otherArgs struct {
		Type     purlin.Input[string]            `purlin:"type"`
		Region   purlin.Input[string]            `purlin:"region"`
		Labels   purlin.Input[map[string]string] `purlin:"labels"`
		Settings purlin.Input[map[string]string] `purlin:"settings"`
		Version  purlin.Input[string]            `purlin:"databaseVersion"`
	}
	program := func(ctx *purlin.Context) error {
		_, mail := binding.New[resource](ctx, "google-native:monitoring/v3:NotificationChannel", "mail",
			&otherArgs{Type: purlin.String("email"), Labels: purlin.StringMap{"email_address": purlin.String("a@example.com")}}, nil)
		_, db := binding.New[resource](ctx, "google-native:sqladmin/v1:Instance", "db", &otherArgs{Region: purlin.String("us-east1"),
			Version: purlin.String("POSTGRES_16"), Settings: purlin.StringMap{"tier": purlin.String("db-f1-micro")}}, nil)
		other, err := purlin.NewGoogleProvider(ctx, "other",
			&purlin.GoogleProviderArgs{DefaultLabels: purlin.StringMap{"via": purlin.String("b")}})
		if err != nil {
			return err
		}
		return errors.Join(mail, db, buckets(ctx), declare(ctx, bucketType, "apart", args{}, purlin.Provider(other)))
	}
	stack := purlintest.New(t, purlintest.Options{})
	wantLabels := func(name string, want map[string]string) {
		t.Helper()
		if got := purlintest.Fields[bucketValue](stack, name).Labels; !maps.Equal(got, want) {
			t.Errorf("%s has %v, want %v", name, got, want)
		}
	}
	stack.Up(program)
	wantLabels("apart", map[string]string{"via": "b"})
	for _, tc := range []struct {
		setting string
		want    map[string]string
	}{
		{`{"team": "all", "env": "dev"}`, map[string]string{"team": "web", "env": "dev"}},
		{`{"env": "prod"}`, map[string]string{"team": "web", "env": "prod"}},
		{"", map[string]string{"team": "web"}},
	} {
		stack.Config["google:defaultLabels"] = tc.setting
		stack.Up(program).Want(purlintest.Actions{"logs": auto.Update, "assets": auto.Update, "mail": auto.Update, "db": auto.Update})
		stack.Preview(program).Want(nil)
		wantLabels("logs", tc.want)
	}
	stack.Config["google:defaultLabels"] = `{"Team": "a"}`
	_ = stack.UpFails(program, "defaultLabels.Team")
}
