package main

import (
	"archive/zip"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func (b bench) android() {
	apk := b.largeAPK()
	dexdump := command{dir: b.work, args: []string{"dexdump", apk}}.measure(7)
	row("APK of 15,421 classes: `dexdump`", dexdump, "")
	check := b.check("--no-cache", "--android-api=21-36", apk).measure(7)
	faster, _ := dexdump.over(check)
	row("APK: every rule, API 21 to 36", check, fmt.Sprintf("%.1f× as fast as dexdump", faster))
	// Far more of this app is reached, and that is followed on each level.
	demos := filepath.Join(must(fetch.NPM("android-apidemos@5.0.0")), "apks", "ApiDemos-debug.apk")
	row("ApiDemos: every rule, API 36", b.check("--no-cache", "--android-api=36", demos).measure(7), "")
	row("ApiDemos: every rule, API 21 to 36", b.check("--no-cache", "--android-api=21-36", demos).measure(7), "")
}

// largeAPK is one real app with the dex files of a second behind its own. Their
// libraries overlap, so it has far more conflicts than a real app.
func (b bench) largeAPK() string {
	apk := filepath.Join(b.work, "large.apk")
	file := must(os.Create(apk))
	out, dexFiles := zip.NewWriter(file), 0
	for i, app := range []string{
		filepath.Join(must(fetch.NPM("appium-uiautomator2-server@10.6.6")), "apks", "appium-uiautomator2-server-v10.6.6.apk"),
		filepath.Join(must(fetch.NPM("io.appium.settings@8.0.10")), "apks", "settings_apk-debug.apk"),
	} {
		in := must(zip.OpenReader(app))
		for _, entry := range in.File {
			isDex := must(path.Match("classes*.dex", entry.Name))
			if isDex {
				if dexFiles++; i > 0 {
					entry.Name = fmt.Sprintf("classes%d.dex", dexFiles)
				}
			}
			if i == 0 || isDex {
				mustDo(out.Copy(entry))
			}
		}
		mustDo(in.Close())
	}
	mustDo(out.Close())
	mustDo(file.Close())
	return apk
}
