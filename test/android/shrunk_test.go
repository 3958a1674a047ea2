package android

import "testing"

// R8 writes int.class so, where javac reads Integer.TYPE.
func TestLiteralOfAPrimitive(t *testing.T) {
	w := newWorkspace(t)
	w.zip("app.apk", apk(t, manifest{}, w.smali(mainRunning("const-class v0, I", "invoke-virtual {v0}, Ljava/lang/Class;->getName()Ljava/lang/String;"))))
	w.check("app.apk")
}
