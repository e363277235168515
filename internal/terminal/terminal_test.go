package terminal

import "testing"

func TestControlCharactersAreTakenOut(t *testing.T) {
	const text = "好\x1b[2J\n\u009b\x7f\u202e"
	for got, want := range map[string]string{
		Escape(text):  `好\x1b[2J\n\u009b\x7f\u202e`,
		OneLine(text): "好\ufffd[2J \ufffd\ufffd",
		string(EscapeJSON([]byte("\"\u009b好\x7f\u202e\u2028\\n\"\n"))): `"\u009b好\u007f\u202e\u2028\n"` + "\n",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
