package main

import (
	"fmt"
	"path/filepath"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func (b bench) android() {
	apk := filepath.Join(must(fetch.NPM("appium-uiautomator2-server@10.6.6")), "apks", "appium-uiautomator2-server-v10.6.6.apk")
	dexdump := command{dir: b.work, args: []string{"dexdump", apk}}.measure(7)
	row("APK: `dexdump`", dexdump, "", "")
	check := b.check("--no-cache", "--android-api=21-36", apk).measure(7)
	faster, _ := dexdump.over(check)
	row("APK: every rule, API 21 to 36", check, fmt.Sprintf("%.1f× as fast as dexdump", faster), goal(faster >= 1, "1×"))
}

func (b bench) small() {
	version := b.command("--version").measure(101)
	row("`cldoctor --version`", version, "", "")
	jars := must(filepath.Glob(filepath.Join(must(fetch.Root()), "examples", "shop", "lib", "*.jar")))
	check := b.check(append([]string{"--no-cache"}, jars...)...).measure(101)
	slower, _ := check.over(version)
	row("Two small jars", check, fmt.Sprintf("%.1f× the time of `--version`", slower), goal(slower <= 5, "5×"))
}
