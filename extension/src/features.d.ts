/** Every file in features/, listed by the bundler. One that exports `register` is called on activation. */
declare module "stilltrue:features" {
  const features: { register?: (client: import("./client").Client) => void }[];
  export default features;
}
