# Each absent class, gone.*, is named by one kind of instruction.
.class public Lcom/acme/Main;
.super Landroid/app/Activity;

.method public fields(Ljava/lang/Object;)V
    .registers 4
    const/4 v0, 0x0
    iget-object v1, v0, Lgone/Read;->f:Ljava/lang/Object;
    iput-object p1, v0, Lgone/Written;->f:Ljava/lang/Object;
    sput v0, Lgone/Static;->i:I
    return-void
.end method

.method public types(Ljava/lang/Object;)Ljava/lang/Object;
    .registers 20
    move-object/from16 v1, p1
    const v0, 0x12345
    const-class v2, Lgone/Literal;
    instance-of v3, v1, Lgone/Tested;
    new-array v2, v0, [Lgone/Element;
    aget-object v3, v2, v0
    filled-new-array {v3}, [Lgone/Filled;
    move-result-object v2
    const-string/jumbo v2, "gone.Named"
    invoke-static/range {v2 .. v2}, Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;
    return-object v1
.end method

.method public branches(I)V
    .registers 4
    :loop
    sparse-switch p1, :keys
    packed-switch p1, :range
    if-lez p1, :end
    add-int/lit8 p1, p1, -0x1
    goto/16 :loop
    :sparse
    invoke-static {}, Lgone/InSparseCase;->m()V
    goto/32 :end
    :packed
    invoke-static {}, Lgone/InPackedCase;->m()V
    const/16 v0, 0x2
    new-array v0, v0, [I
    fill-array-data v0, :values
    :end
    return-void
    :keys
    .sparse-switch
        0x64 -> :sparse
    .end sparse-switch
    :range
    .packed-switch 0x1
        :packed
    .end packed-switch
    :values
    .array-data 4
        0x1
        0x2
    .end array-data
.end method

.method public handles(Ljava/lang/invoke/MethodHandle;)V
    .registers 3
    const-method-handle v0, invoke-static@Lgone/Handled;->m()V
    const-method-handle v0, static-get@Lgone/HandledField;->i:I
    const-method-handle v0, invoke-constructor@Lgone/Constructed;-><init>()V
    const-method-type v0, (Lgone/InMethodType;)V
    invoke-polymorphic {p1}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, ()Lgone/Polymorphic;
    invoke-custom {}, call_site_0("run", ()Ljava/lang/Runnable;, invoke-static@Lgone/Body;->run()V, Lgone/Argument;)@Lgone/Bootstrap;->link(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/Class;)Ljava/lang/invoke/CallSite;
    return-void
.end method

.method public swallows()V
    .registers 2
    :start
    invoke-static {}, Lgone/Swallowed;->m()V
    :end
    .catchall {:start .. :end} :handler
    return-void
    :handler
    move-exception v0
    return-void
.end method

.method public throwsAgain()V
    .registers 3
    :start
    invoke-static {}, Lgone/ThrownAgain;->m()V
    :end
    .catchall {:start .. :end} :handler
    return-void
    :handler
    move-exception v0
    move-object v1, v0
    goto :again
    :again
    throw v1
.end method
