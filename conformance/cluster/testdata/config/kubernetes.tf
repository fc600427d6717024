terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}

variable "repository" {}

locals {
  ns    = kubernetes_namespace.typed.metadata[0].name
  token = sensitive("made-up-4711-token")
}

resource "kubernetes_namespace" "typed" {
  metadata { name = "typed" }
}

resource "kubernetes_config_map" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  data = { dropped = "1", token = local.token }
}

resource "kubernetes_secret_v1" "web" {
  for_each = toset(["web", "db"])
  metadata {
    name      = each.key
    namespace = local.ns
  }
  data = { password = "made-up-4711" }
}

resource "kubernetes_service_account_v1" "web" {
  metadata {
    generate_name = "web-"
    namespace     = local.ns
  }
}

resource "kubernetes_cluster_role_binding" "web" {
  metadata { name = "typed-web" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.web.metadata[0].name
    namespace = local.ns
  }
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = local.ns
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        service_account_name = kubernetes_service_account_v1.web.metadata[0].name
        container {
          name  = "main"
          image = "web:1"
          env {
            name  = "T"
            value = local.token
          }
          env_from {
            secret_ref { name = kubernetes_secret_v1.web["web"].metadata[0].name }
          }
        }
      }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  spec {
    max_replicas                      = 3
    target_cpu_utilization_percentage = 60
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = kubernetes_deployment_v1.web.metadata[0].name
    }
  }
}

resource "kubernetes_service" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  spec {
    selector = { app = "web" }
    port { port = 80 }
  }
}

resource "kubernetes_manifest" "till" {
  manifest = {
    apiVersion = "shop.example.com/v1"
    kind       = "Till"
    metadata   = { name = "front", namespace = local.ns }
    spec       = { drawer = local.token }
  }
}

resource "kubernetes_config_map_v1_data" "theirs" {
  metadata { name = "theirs" }
  data = { patched = "old" }
}

resource "kubernetes_labels" "theirs" {
  api_version   = "v1"
  kind          = "ConfigMap"
  field_manager = "labels"
  metadata { name = "theirs" }
  labels = { team = "shop" }
}

resource "kubernetes_annotations" "ours" {
  api_version = "v1"
  kind        = "Namespace"
  metadata { name = local.ns }
  annotations = { owner = "shop" }
}

resource "kubernetes_env" "theirs" {
  api_version = "apps/v1"
  kind        = "Deployment"
  container   = "app"
  metadata { name = "theirs" }
  env {
    name  = "MODE"
    value = "fast"
  }
  env {
    name = "KEPT"
    value_from {
      config_map_key_ref {
        name = "theirs"
        key  = "kept"
      }
    }
  }
}
