<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.acme.shop" split="maps"
    android:versionCode="0x10" android:isolatedSplits="true">
  <uses-sdk android:minSdkVersion="21" android:targetSdkVersion="Baklava"/>
  <application android:name=".Café" android:hasCode="false">
    <activity android:name="Main" android:enabled="true"/>
    <meta-data android:name="label" android:value="@android:string/ok"/>
  </application>
</manifest>
