package configs_test

import (
	"strings"
	"testing"

	"github.com/playmine/playmine/configs"
)

func TestSetupFilesEscapeEachPath(t *testing.T) {
	for executable, expectedCommand := range map[string]string{
		"/opt/5% b/pipeline":    `ExecStart="/opt/5%% b/pipeline" run `,
		`/opt/it's $b/pipeline`: `ExecStart=/bin/sh -c 'exec "$$0" "$$@"' "/opt/it's $$b/pipeline" run `,
	} {
		files, err := new(configs.Settings).BuildSetupFiles(configs.Installation{
			Directory: "/srv/100% mine", Executable: executable, ConfigHome: "/etc/a b", Source: "deezer",
		})
		if err != nil {
			t.Fatal(err)
		}
		var text string
		for _, file := range files {
			text += file.Content
		}
		for _, expected := range []string{
			expectedCommand, "\nWorkingDirectory=/srv/100%% mine\n", `Environment="XDG_CONFIG_HOME=/etc/a b"`,
			`export XDG_CONFIG_HOME='/etc/a b' && cd '/srv/100'\%' mine'`, "\nsource = \"deezer\"\n",
		} {
			if !strings.Contains(text, expected) {
				t.Errorf("expected %s in:\n%s", expected, text)
			}
		}
		if strings.Contains(text, "$HOME") || strings.Contains(text, "%h") {
			t.Errorf("a path of the example files was not replaced:\n%s", text)
		}
	}
}
