package droid

import (
	"path/filepath"
	"testing"

	"github.com/cldoctor/cldoctor/internal/testkit"
)

// Apps are APKs that other projects have released.
type Apps struct {
	// Server is Appium's UiAutomator2 server, and ServerTest its instrumentation.
	Server, ServerTest string
	Settings, Demos    string
}

// RealApps fetches them.
func RealApps(t testing.TB) Apps {
	t.Helper()
	server := filepath.Join(testkit.NPM(t, "appium-uiautomator2-server@10.6.6"), "apks")
	return Apps{
		Server:     filepath.Join(server, "appium-uiautomator2-server-v10.6.6.apk"),
		ServerTest: filepath.Join(server, "appium-uiautomator2-server-debug-androidTest.apk"),
		Settings:   filepath.Join(testkit.NPM(t, "io.appium.settings@8.0.10"), "apks", "settings_apk-debug.apk"),
		Demos:      filepath.Join(testkit.NPM(t, "android-apidemos@5.0.0"), "apks", "ApiDemos-debug.apk"),
	}
}

// All lists them.
func (a Apps) All() []string { return []string{a.Server, a.ServerTest, a.Settings, a.Demos} }
