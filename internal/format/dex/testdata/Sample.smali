.class public Lp/Sample;
.super Lp/Base;
.implements Ljava/lang/Runnable;

.annotation runtime Lp/Marker;
    value = {"a", "b"}
.end annotation

.field public static final LIMIT:I = 0x7
.field private größe:[J

.method public run()V
    .registers 3
    :start
    invoke-static {}, Lq/Optional;->probe()Z
    :end
    .catch Ljava/lang/NoClassDefFoundError; {:start .. :end} :handler
    const/4 v0, 0x1
    packed-switch v0, :table
    new-instance v0, Lq/Made;
    invoke-direct {v0}, Lq/Made;-><init>()V
    check-cast v0, Lq/Cast;
    :case
    sget-object v1, Lq/Holder;->value:Ljava/lang/String;
    const-string v1, "q.Named"
    invoke-static {v1}, Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;
    :handler
    return-void
    :table
    .packed-switch 0x1
        :case
    .end packed-switch
.end method
