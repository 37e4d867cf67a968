package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func readText(source io.Reader, encodingName string) (string, error) {
	reader, err := NewReader(source, "t", encodingName)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
}

func TestByteOrderMarkOverridesEncodingName(t *testing.T) {
	for _, test := range []struct{ content, encodingName string }{
		{"é", ""}, {"é", "utf-8"}, {"\xe9", "windows-1252"}, {"\xe9\x00", "utf-16le"},
		{"\ufeffé", "windows-1252"}, {"\xff\xfe\xe9\x00", ""}, {"\xfe\xff\x00\xe9", "shift_jis"},
	} {
		if text, err := readText(strings.NewReader(test.content), test.encodingName); text != "é" || err != nil {
			t.Errorf("%q: got %q, %v, expected é", test, text, err)
		}
	}
}

func TestEncodingErrorHasLineNumber(t *testing.T) {
	for _, content := range []string{"a\r\nb\r\xe9c", "\ufeffa\nb\n\xe9", "a\nb\n\x00"} {
		_, err := readText(strings.NewReader(content), "utf-8")
		if !errors.Is(err, ErrEncoding) || !strings.HasPrefix(err.Error(), "t: line 3: ") {
			t.Errorf("%q: got %v, expected ErrEncoding at line 3", content, err)
		}
	}
}

func FuzzNewReader(f *testing.F) {
	f.Add("a\r\né\r\r\n坂\n")
	f.Add("a\xe5\x9d")
	f.Fuzz(func(t *testing.T, content string) {
		content = "x" + content // No byte order mark.
		text, err := readText(iotest.OneByteReader(strings.NewReader(content)), "")
		expected := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
		if !utf8.ValidString(content) || strings.Contains(content, "\x00") {
			if !errors.Is(err, ErrEncoding) {
				t.Errorf("got %q, %v, expected ErrEncoding", text, err)
			}
		} else if text != expected || err != nil {
			t.Errorf("got %q, %v, expected %q", text, err, expected)
		}
	})
}
