package shop;

import io.grpc.ManagedChannelBuilder;

public final class Main {
  public static void main(String[] args) {
    System.out.println("starting");
    // A channel connects only for a call, and none is made.
    ManagedChannelBuilder.forAddress("127.0.0.1", 50051).usePlaintext().build().shutdownNow();
    System.out.println("the channel was built");
  }
}
