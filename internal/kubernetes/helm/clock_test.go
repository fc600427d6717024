package helm

import "testing"

func TestOnlySomeChartsMayReadTheClock(t *testing.T) {
	for text, want := range map[string]bool{
		`at: {{ now | unixEpoch }}`:                               true,
		`at: {{now}}`:                                             true,
		"at: {{- toJson\n  (now) }}":                              true,
		`at: {{ date "15:04:05" "" }}`:                            true,
		`at: {{ ago 0 }}`:                                         true,
		`at: {{ tpl (printf "{{ %s }}" "now") . }}`:               true,
		`{"at":"{{\nnow }}"}`:                                     true,
		`{{ tpl (lookup "v1" "ConfigMap" "a" "b").data.text . }}`: true,
		`{{ (lookup "v1" "ConfigMap" "a" "b").data.text }}`:       false,
		"name: {{ .Release.Name }} # now up to date":              false,
		`{{ tpl .Values.known . }} {{ .Values.update }}`:          false,
	} {
		inFile := &Chart{files: files{"charts/inner/files/any.conf": []byte(text)}}
		if got := inFile.MayReadClock(nil); got != want {
			t.Errorf("with the file %s: got %v", text, got)
		}
		if got := new(Chart).MayReadClock([]byte(text)); got != want {
			t.Errorf("with the values %s: got %v", text, got)
		}
	}
}
