.class public abstract Lp/Base;
.super Ljava/lang/Object;

# It has the shape of a stub, but throws something else.
.method static constructor <clinit>()V
    .registers 1
    new-instance v0, Ljava/lang/IllegalStateException;
    invoke-direct {v0}, Ljava/lang/IllegalStateException;-><init>()V
    throw v0
.end method
