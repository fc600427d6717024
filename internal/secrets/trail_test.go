package secrets

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestWhatATrailFinds(t *testing.T) {
	data := value.Object{}
	for name, text := range map[string]string{
		"password": "Tr0ub&dor 3", "key": "canary-5f1e0c7a\n", "pin": "731", "username": "app", "namespace": "default", "tls": "true",
		"project": "my-project-123456", "rootPassword": "postgres", "replicas": "1", "binary": "\xff\xfe\xfd\xfc\xfb\xfa\xf9\xf8",
		"account": `{"type":"service_account","private_key":"MIIE-inner"}`, "env": "MODE=fast\nAPI_TOKEN=from-a-line-1\n",
		"dsn": "mysql://root:in-a-url-7@db/shop",
	} {
		data[name] = value.String(encoded(text)).Secret()
	}
	var trail Trail
	trail.Follow(value.Object{"namespace": value.String("default"), "data": data.Value()}.Value())

	const certain, possible, nothing = "certain", "possible", "nothing"
	found := func(v value.Value) string {
		switch sure, maybe := trail.Find(value.Object{"field": v}.Value()); {
		case len(sure) > 0:
			return certain
		case len(maybe) > 0:
			return possible
		}
		return nothing
	}
	login := encoded(`{"auth":"` + encoded("u:731") + `"}`)
	for want, texts := range map[string][]string{
		certain: {"x=Tr0ub&dor 3;", "Tr0ub%26dor+3", "u:Tr0ub&dor%203@h", "acanary-5f1e0c7az", encoded("canary-5f1e0c7a"),
			"Basic " + encoded("me:Tr0ub&dor 3"),
			"63616e6172792d3566316530633761", "fffefdfcfbfaf9f8", "MIIE-inner", "from-a-line-1", "in-a-url-7"},
		possible: {"pin731", login, "app", "app-config", "my-project-123456", "postgres"},
		nothing:  {"application", "default", "true", "1", "service_account", "fast", "shop", ""},
	} {
		for _, text := range texts {
			if got := found(value.String(text)); got != want {
				t.Errorf("%q: found %s, want %s", text, got, want)
			}
		}
	}
	asKey := value.Object{"canary-5f1e0c7a": value.Bool(true)}.Value()
	if got := strings.Join([]string{found(value.Int(731)), found(value.Int(1)), found(asKey)}, " "); got != "possible nothing certain" {
		t.Errorf("in a PIN, another number and a key it found %s", got)
	}
}

func TestWhichSettingsLookSecret(t *testing.T) {
	for want, keys := range map[bool]string{
		true: `password dbPassword DB_PASSWORD dbpassword db.pass token githubToken app:token secret clientSecret apiKey api-key APIKey apikey
			privateKey tlsKey credentials credentialsJson password2 passwordProd secretKeyBase serviceAccountKey awsSecretAccessKey projectToken`,
		false: `secretName tokenUrl passwordLength maxTokens publicKey kmsKey keyRing monkey bypass tokenizer secretManagerProject
			accessKeyId passwordFile tokenTTL region compass`,
	} {
		for key := range strings.FieldsSeq(keys) {
			if LooksSecret(key, "text") != want {
				t.Errorf("%s: want %v", key, want)
			}
		}
	}
	for text, want := range map[string]bool{"postgres://u:p@db/x": true, "-----BEGIN EC PRIVATE KEY-----\nx": true, "https://u@db/x": false} {
		if LooksSecret("database", text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
	if LooksSecret("needsPassword", "true") {
		t.Error("a switch is taken for a secret")
	}
}

func TestMaskLikely(t *testing.T) {
	for line, want := range map[string]string{
		"got canary-5f1e0c7a.":                   "got [secret].",
		`debug: password=abc {"apiKey": "d"}`:    `debug: password=[secret] {"apiKey": "[secret]"}`,
		"the token is opensesame":                "the token is [secret]",
		"postgres://app:pw@db":                   "postgres://app:[secret]@db",
		"zone: us-central1-a, replicas=3":        "",
		"main.run(0xc000a1b2c3) main.go:9 +0x1d": "",
	} {
		if want == "" {
			want = line
		}
		if got := MaskLikely(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASealedSecretDoesNotShowItsLength(t *testing.T) {
	box, err := newBox("", make([]byte, keyBytes))
	if err != nil {
		t.Fatal(err)
	}
	short, longer := box.Seal(value.Int(7)), box.Seal(value.String("a longer password"))
	if len(short.Text()) != len(longer.Text()) {
		t.Errorf("the lengths are %d and %d", len(short.Text()), len(longer.Text()))
	}
	if opened, err := box.Open(short); err != nil || !value.Identical(opened, value.Int(7).Secret()) {
		t.Errorf("it opens as %s, %v", opened.Reveal(), err)
	}
}
